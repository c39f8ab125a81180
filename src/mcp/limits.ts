/** Room for a million inline vertices. */
export const MAX_MESSAGE_BYTES = 32 * 2 ** 20;

export const TOO_LARGE = `The message is over the ${MAX_MESSAGE_BYTES / 2 ** 20} MiB limit. ` +
  "Pass a ref, or load a file with load_data_tool.";
