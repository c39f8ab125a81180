/** Blank but valid images of any size. */
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";

const hex = (digits: string) => Buffer.from(digits.replaceAll(" ", ""), "hex");
const digits = (value: number, bytes: number) => value.toString(16).padStart(bytes * 2, "0");

export function png(width: number, height: number) {
  const chunk = (type: string, data: Uint8Array) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [hex(digits(data.length, 4)), body, hex(digits(crc32(body), 4))];
  };
  return Buffer.concat([
    hex("89504e470d0a1a0a"),
    // One bit a pixel, from a palette of one colour.
    ...chunk("IHDR", hex(`${digits(width, 4)} ${digits(height, 4)} 01 03 000000`)),
    ...chunk("PLTE", hex("e8e4d8")),
    ...chunk("IDAT", deflateSync(new Uint8Array(height * (1 + Math.ceil(width / 8))))),
    ...chunk("IEND", hex("")),
  ]);
}

export function jpeg(width: number, height: number) {
  // Each Huffman table has one code, so a mid-grey block of 8 by 8 pixels is two zero bits.
  const table = (id: string) => `ffc4 0014 ${id} 01 ${"00".repeat(16)}`;
  const blocks = Math.ceil(width / 8) * Math.ceil(height / 8);
  return hex([
    `ffd8 ffdb 0043 00 ${"01".repeat(64)}`,
    `ffc0 000b 08 ${digits(height, 2)} ${digits(width, 2)} 01 011100`,
    table("00"),
    table("10"),
    `ffda 0008 01 0100 003f00 ${"00".repeat(Math.ceil(blocks / 4))} ffd9`,
  ].join(""));
}
