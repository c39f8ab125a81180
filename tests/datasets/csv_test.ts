import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { parseData } from "../../src/datasets/formats/parse.ts";
import { parse, rowsOf } from "./parsing.ts";

const PLAIN = `name,zip,revenue,lat,lon
Café Müller,01067,1250.5,51.05,13.737
"Baker, Sons",20095,-98000,-33.8,-71.059
`;
const SHOPS = [
  { name: "Café Müller", zip: "01067", revenue: 1250.5, at: [13.737, 51.05] },
  { name: "Baker, Sons", zip: "20095", revenue: -98000, at: [-71.059, -33.8] },
];
const headed = (headings: string) => PLAIN.replace("lat,lon", headings);

const SAVED_AS = {
  "plain": PLAIN,
  "a BOM and Windows line ends": `\uFEFF${PLAIN.replaceAll("\n", "\r\n")}`,
  "old Mac line ends": PLAIN.replaceAll("\n", "\r"),
  "tabs": PLAIN.replace(/,(?! )/g, "\t"),
  "semicolons and decimal commas": `name;zip;revenue;lat;lon
Café Müller;01067;1.250,50;51,05;13,737
Baker, Sons;20095;-98.000;-33,8;-71,059`,
  "Excel's delimiter line": `sep=,\n${PLAIN}`,
  "a title": `Shops by latitude,,,,\nExported 2024-01-02\n\n${PLAIN}`,
  "empty rows and columns": PLAIN.replaceAll("\n", ",,\n,,,,,,\n\n"),
  "spaces after commas": PLAIN.replace(/,(?! )/g, ", ").replace("1250.5", '"1,250.5"'),
  "an accountant's numbers": PLAIN.replace("1250.5", '"1,250.50"').replace("-98000", '"(98,000)"'),
  "hemispheres": PLAIN.replace("51.05", "51°3'N").replace("-71.059", "71.059 W"),
  "degrees and minutes with spaces": PLAIN.replace("51.05", "51 3 0 N").replace("-33.8", "S 33 48"),
  "degrees with colons and a true minus": PLAIN.replace("51.05", "51:03:00")
    .replace("-33.8", "−33°48′"),
  "comments that speak of the columns": `# shops, all\n# lat, lon in WGS84\n${PLAIN}`,
  "a code fence": `\`\`\`csv\n${PLAIN}\`\`\``,
  "Lat and LNG": headed("Lat,LNG"),
  "units in the headings": headed("Latitude (deg),Longitude (deg)"),
  "Y and X": headed("Y,X"),
  "prefixed headings": headed("storeLat,storeLong"),
  "longitude first": PLAIN.replace(/,([^,\n]+),([^,\n]+)$/gm, ",$2,$1"),
  "one column of pairs": headed("LatLng").replace(/([-\d.]+,[-\d.]+)$/gm, '"$1"'),
  "WKT": headed("shape").replace(/([-\d.]+),([-\d.]+)$/gm, "POINT ($2 $1)"),
};

Deno.test("a table reads the same however it was saved", () => {
  for (const [way, text] of Object.entries(SAVED_AS)) {
    assert.deepEqual(rowsOf(text), SHOPS, way);
    assert.deepEqual(parse(text).skipped, [], way);
  }
});

Deno.test("each skipped row has its number in the spreadsheet, and a reason", () => {
  const { features, skipped } = parse(
    "Title\nname,n,lat,lon\nA,1,1,2\n\nB,1,,\nC,1,north,2\nD,1,1,200\nE, F,1,1,2\nTotal,5,,",
  );
  assert.equal(features.length, 1);
  assert.deepEqual(skipped.map(({ at, reason }) => `${at}: ${reason}`), [
    "row 5: no lon or lat",
    'row 6: lat is "north", not a number of degrees',
    "row 7: longitude 200 is outside -180 to 180",
    'row 8: 5 cells for 4 columns; quote values that hold ","',
    "row 9: a row of totals",
  ]);
});

Deno.test("a row with an address and no coordinates is kept for geocoding", () => {
  assert.deepEqual(rowsOf("street,lat,lon\n1 Elm St,,"), [{ street: "1 Elm St", at: null }]);
  assert.deepEqual(
    rowsOf("Address\n1 Elm St, Boston, MA\n2 Oak Rd, Leeds").map(({ Address }) => Address),
    ["1 Elm St, Boston, MA", "2 Oak Rd, Leeds"],
  );
});

Deno.test("no digit is lost from a code, and no column from a table", () => {
  assert.deepEqual(rowsOf("n,version,tel,a,a,,lat,lon\n9007199254740993,1.10,+4930,1,2,3,0,0"), [
    { n: "9007199254740993", version: "1.10", tel: "+4930", a: 1, a_5: 2, column_6: 3, at: [0, 0] },
  ]);
});

Deno.test("a number that could be read two ways stays text until decimal is set", () => {
  const text = "weight;lat;lon\n1,500;1;2";
  assert.match(parse(text).warnings[0], /Kept weight as text: "1,500".*set decimal/);
  const weightBy = (decimal?: string) => rowsOf(text, { decimal })[0].weight;
  assert.deepEqual([weightBy(), weightBy("point"), weightBy("comma")], ["1,500", 1500, 1.5]);
});

Deno.test("where the location is in doubt, the caller is told and can name the columns", () => {
  const trips = "from_lat,from_lon,to_lat,to_lon\n1,2,3,4";
  assert.throws(() => parse(trips), /Several columns.*"from_lon".*"to_lon"/);
  assert.deepEqual(rowsOf(trips, { longitude_column: "TO_LON", latitude_column: "to_lat" }), [
    { from_lat: 1, from_lon: 2, at: [4, 3] },
  ]);

  const pairs = 'name,where\nA,"51.5, -0.12"';
  assert.match(parse(pairs).warnings[0], /either order/);
  assert.deepEqual(rowsOf(pairs, { latitude_column: "where" })[0].at, [-0.12, 51.5]);
  assert.match(parse("x,y\n51.5,-0.12").warnings[0], /Took x as longitude/);
});

Deno.test("a table that cannot be trusted is refused with its cause", () => {
  for (
    const [text, cause] of [
      ["name,x,y\nA,411234.5,5654321.1", /row 2.*looks projected/],
      ["name,wkt\nA,SRID=27700;POINT(53 18)", /SRID 27700 looks projected/],
      ["lat,lon\n139.7,35.7\n151.2,-33.9\n13.7,51.1", /axes look swapped in 2 places/],
      ["51.5,-0.12\n52.1,0.33", /first row holds 51.5, so it is no header/],
      ['name,lat,lon\n"Ada,1,2\nBo,3,4', /Row 2 has a quotation mark that is not closed/],
      ["name,lat,lon\n", /no rows/],
      ["", /no rows/],
      [`lat,lon\n1,2\n${"1,".repeat(2001)}`, /limit of 2000 columns/],
    ]
  ) assert.throws(() => parse(text), cause);
});

Deno.test("a file in another encoding is refused, with how to save it", () => {
  const latin1 = Uint8Array.from(PLAIN, (character) => character.charCodeAt(0));
  const utf16 = (text: string) => new Uint8Array(Buffer.from(text, "utf16le"));
  for (const bytes of [latin1, utf16(`\uFEFF${PLAIN}`), utf16("lat,lon\n1,2")]) {
    assert.throws(() => parseData(bytes, {}), /not UTF-8.*Save it as UTF-8/);
  }
});

Deno.test("a hemisphere counts, whether it is in the heading, the cell or a column", () => {
  for (
    const text of [
      "Latitude (S),Longitude (W)\n33.4,70.6",
      "Lat_S,Long_W\n-33.4,70.6",
      "Lat,NS,Lon,EW\n33.4,S,70.6,W",
      "GPSLatitude,GPSLatitudeRef,GPSLongitude,GPSLongitudeRef\n33.4,South,70.6,West",
      "lat (N/S),lon (E/W),region\n33.4S,70.6W,North",
    ]
  ) assert.deepEqual(rowsOf(text)[0].at, [-70.6, -33.4], text);
  for (
    const headings of [
      "lat,lon",
      "lat_s,lon_s",
      "w_lat,w_lon",
      "Ann's lat,Ann's lon",
      "Lat (negative = South),Lon (- = W)",
    ]
  ) {
    assert.deepEqual(rowsOf(`${headings},region\n51,1,South`)[0].at, [1, 51], headings);
  }
  for (const other of ["platform", "London area", "direction", "start_lat_dir"]) {
    assert.deepEqual(rowsOf(`lat,lon,${other}\n51,1,S`)[0].at, [1, 51], other);
  }
  assert.throws(() => parse("lat,lon\n13.74E,51.05N"), /"51.05N", no longitude.*swapped/);
  assert.throws(() => parse("lat,lon\n52°N,4°29′O"), /O is east or west/);
  assert.throws(() => parse("lat_deg,lat_min,lon_deg,lon_min\n1,2,3,4"), /separate columns/);
});

Deno.test("one swapped row of few casts doubt on the rest, until the columns are named", () => {
  const text = "lat,lon\n-122.4,37.7\n-74,40.7\n-87.6,41.8";
  assert.throws(() => parse(text), /axes look swapped in 1 place/);
  assert.equal(rowsOf(text, { longitude_column: "lon", latitude_column: "lat" }).length, 2);
  assert.equal(rowsOf("lat,lon\n-122.4,37.7\n47.6,-122.3").length, 1);
});

Deno.test("totals are skipped, a station called Total is not, and a note is kept", () => {
  const names = (last: string) =>
    rowsOf(`name,lat,lon,\nA,1.5,13,a note\nB,3.5,9,\n${last}`).map(({ name }) => name).join();
  assert.equal(names("Total,5,22,"), "A,B");
  assert.equal(names("Average,2.5,11,"), "A,B");
  assert.equal(names("Total,4,10,"), "A,B,Total");
  assert.equal(rowsOf("name,lat,lon,\nA,1,2,a note")[0].column_4, "a note");
  const slipped = parse("name,sales,lat,lon,city,\nA,5,48,11,Munich,\nB,1,20,48,11,Bonn");
  assert.match(slipped.skipped[0].reason, /6 cells for 5 columns/);
});

Deno.test("a title as wide as the table is no header", () => {
  const text =
    "Report;;;\nStand:;05.01.2027;Seite;1\n;;;\nName;Straße;PLZ;Ort\nA;Weg 1;01067;Pirna";
  assert.deepEqual(rowsOf(text), [{
    Name: "A",
    Straße: "Weg 1",
    PLZ: "01067",
    Ort: "Pirna",
    at: null,
  }]);
});

Deno.test("a header may begin with #, above rows that read like headings", () => {
  const [first] = rowsOf("#,name,note,lat,lon\nA1,Lat Phrao,long queue,13.8N,100.6E");
  assert.deepEqual([first.name, first.at], ["Lat Phrao", [100.6, 13.8]]);
});

Deno.test("pasted coordinates do not settle another column's decimal mark", () => {
  const { warnings } = parse("lat;lon;umsatz\n51.05;13.74;1.500\n52.1;9.1;950");
  assert.match(warnings[0], /Kept umsatz as text/);
});

Deno.test("TSV needs no quoting, and rounding past the antimeridian is forgiven", () => {
  assert.deepEqual(rowsOf('name\tlat\tlon\n"Big" Joe\t1\t180.00000000000006'), [
    { name: '"Big" Joe', at: [180, 1] },
  ]);
});
