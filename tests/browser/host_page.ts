/// <reference lib="dom" />

/** The browser's half of a chat client: ext-apps' own bridge, around a sandboxed frame. */

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const page = Object(globalThis);

page.embed = async ({ src, args, result, hostContext }) => {
  const frame = document.querySelector("iframe")!;
  const capabilities = { serverTools: {}, openLinks: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: "test", version: "1" }, capabilities, { hostContext });
  Object.assign(page, { bridge, links: [], toldModel: [] });

  bridge.oncalltool = (params) => page.callTool(params);
  bridge.onsizechange = ({ height }) => frame.style.height = `${height}px`;
  bridge.onopenlink = ({ url }) => {
    page.links.push(url);
    return Promise.resolve({});
  };
  bridge.onupdatemodelcontext = ({ content }) => {
    page.toldModel.push(content[0].text);
    return Promise.resolve({});
  };
  bridge.onrequestdisplaymode = ({ mode }) => {
    frame.style.height = "100vh";
    return Promise.resolve({ mode });
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
  frame.src = src;
};

/** The colours of a screenshot at some of its pixels. */
page.colorsOf = async ({ png, pixels }) => {
  const image = await createImageBitmap(
    new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]),
  );
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
  context.drawImage(image, 0, 0);
  return pixels.map(([x, y]) => [...context.getImageData(x, y, 1, 1).data.slice(0, 3)]);
};
