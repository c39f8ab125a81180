import assert from "node:assert/strict";
import { encodePolyline } from "../../src/geo/polyline.ts";
import { parse, rowsOf } from "./parsing.ts";

const reasons = (text: string) => parse(text).skipped.map(({ at, reason }) => `${at}: ${reason}`);
const spot = (coordinates, properties = {}) =>
  JSON.stringify({ type: "Feature", geometry: { type: "Point", coordinates }, properties });

Deno.test("JSON loads as a collection, as lines of features, or as plain records", () => {
  const features = [spot([1, 2, 99], { zip: "01067" }), spot([3, 4], { zip: "20095" })];
  for (
    const text of [
      `{"type":"FeatureCollection","features":[${features}]}`,
      `[${features}]`,
      features.join("\r\n"),
      '[{"zip":"01067","Lat":2,"LNG":1},{"zip":"20095","Lat":"4","LNG":"3"}]',
    ]
  ) assert.deepEqual(rowsOf(text), [{ zip: "01067", at: [1, 2] }, { zip: "20095", at: [3, 4] }]);
});

Deno.test("JSON keeps every digit of a long id, and reads Python's NaN as empty", () => {
  assert.deepEqual(rowsOf('[{"id":9007199254740993,"n":NaN,"s":"a: NaN","lat":1,"lon":2}]'), [
    { id: "9007199254740993", n: null, s: "a: NaN", at: [2, 1] },
  ]);
});

Deno.test("one bad feature is skipped, and the rest load", () => {
  assert.deepEqual(reasons(`[${spot([1, 2])},${spot([1])}]`), [
    "feature 2: expected a longitude and a latitude, got [1]",
  ]);
});

Deno.test("GPX gives waypoints, routes and tracks, with times and heights", () => {
  const text = `<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1">
    <wpt lat="2" lon="1"><ele>12.5</ele><name>Fish &amp; chips</name></wpt>
    <rte><rtept lat="0" lon="0"/><rtept lat="1" lon="1"/></rte>
    <trk><name><![CDATA[<Ride>]]></name><trkseg>
      <trkpt lat="0" lon="0"><ele>5</ele><time>2024-05-01T10:00:00+02:00</time></trkpt>
      <trkpt lat="" lon="1"/>
      <trkpt lat="1" lon="0"><time>2024-05-01T08:01:00</time></trkpt>
    </trkseg><trkseg><trkpt lat="2" lon="0"/><trkpt lat="3" lon="0"/></trkseg></trk></gpx>`;
  assert.deepEqual(rowsOf(text), [
    { name: "Fish & chips", elevation: 12.5, at: [1, 2] },
    { at: [[0, 0], [1, 1]] },
    {
      name: "<Ride>",
      times: ["2024-05-01T08:00:00Z", "2024-05-01T08:01:00Z", null, null],
      elevations: [5, null, null, null],
      at: [[[0, 0], [0, 1]], [[0, 2], [0, 3]]],
    },
  ]);
  assert.deepEqual(reasons(text), ['line 6: lon "1" and lat "" are not both numbers']);
});

Deno.test("KML gives placemarks with their folders and data, and follows no link", () => {
  const ring = (side: string, coordinates: string) =>
    `<${side}><LinearRing><coordinates>${coordinates}</coordinates></LinearRing></${side}>`;
  const text = `<kml><Document><NetworkLink><Link><href>more.kml</href></Link></NetworkLink>
    <Folder><name>Sites</name><Placemark><name>Depot</name><ExtendedData>
      <Data name="seats"><value>40</value></Data>
      <SchemaData><SimpleData name="zip">01067</SimpleData></SchemaData>
    </ExtendedData><Point><coordinates> 1, 2, 0 </coordinates></Point></Placemark></Folder>
    <Placemark><Polygon>${ring("innerBoundaryIs", "2,1 3,1 3,2")}
      ${ring("outerBoundaryIs", "0,0,9\n\t9,0,9 9,9,9 0,0,9")}</Polygon></Placemark>
    <Placemark><gx:Track><when>2024-05-01T08:00:00Z</when><when>2024-05-01T08:01:00Z</when>
      <gx:coord>0 0 5</gx:coord><gx:coord>0 1 5</gx:coord></gx:Track></Placemark>
    </Document></kml>`;
  assert.deepEqual(rowsOf(text), [
    { name: "Depot", folder: "Sites", seats: 40, zip: "01067", at: [1, 2] },
    { at: [[[0, 0], [9, 0], [9, 9], [0, 0]], [[2, 1], [3, 1], [3, 2], [2, 1]]] },
    {
      times: ["2024-05-01T08:00:00Z", "2024-05-01T08:01:00Z"],
      elevations: [5, 5],
      at: [[0, 0], [0, 1]],
    },
  ]);
  assert.match(reasons(text).join(), /^line 1: a NetworkLink points to another file/);
});

Deno.test("WKT loads one geometry after another, in any layout", () => {
  const text = "SRID=4326;POINT Z (1 2 3);\nlinestring(0 0 5,\n  1 1 5)\nPOINT EMPTY\n" +
    "POINT (1.2.3 4)\nMULTIPOINT ((1 2), (3 4))\nPOLYGON ((0 0, 1 0";
  assert.deepEqual(rowsOf(text).map(({ at }) => at), [[1, 2], [[0, 0], [1, 1]], [[1, 2], [3, 4]]]);
  assert.deepEqual(reasons(text), [
    "geometry 3: it is empty",
    'geometry 4: "POINT (1.2.3 4)" is not valid WKT',
    'geometry 6: "POLYGON ((0 0, 1 0" is not valid WKT',
  ]);
});

Deno.test("a polyline's precision is stated wherever it was assumed", () => {
  const line = [[-120.2, 38.5], [-120.95, 40.7]];
  for (const [precision, warning] of [[5, /precision of 5/], [6, /precision 6, since 5/]]) {
    const text = encodePolyline(line, precision);
    assert.deepEqual(rowsOf(text), [{ at: line }]);
    assert.match(parse(text).warnings[0], warning);
    assert.deepEqual(parse(text, { precision }).warnings, []);
  }
});

Deno.test("damaged or foreign data is refused with its cause", () => {
  const crs = '"crs":{"properties":{"name":"urn:ogc:def:crs:EPSG::3857"}}';
  for (
    const [text, cause] of [
      [`{"type":"FeatureCollection",${crs},"features":[${spot([1, 2])}]}`, /3857, a projected/],
      [spot([411234, 5654321]), /looks projected/],
      [spot([1, 2]).slice(0, -1), /not valid JSON/],
      ['<gpx>\n<wpt lat="1" lon="2">', /damaged or cut short, at line 2/],
      ["<html></html>", /<html>, not GPX or KML/],
      ['<!DOCTYPE gpx [<!ENTITY a "b">]><gpx><name>&a;</name></gpx>', /undefined entity/],
      [`<kml>${"<Folder>".repeat(100)}`, /nested over 100/],
      ["_p~iF~ps|U_ulL", /cut short/],
    ]
  ) assert.throws(() => parse(text), cause);
});

Deno.test("a million vertices load, and one more is refused", () => {
  const polyline = (vertices: number) => `_p~iF~ps|U${"??".repeat(vertices - 1)}`;
  assert.equal(rowsOf(polyline(1e6))[0].at.length, 1e6);
  for (
    const text of [
      polyline(1e6 + 1),
      `LINESTRING (${"0 0, ".repeat(1e6)}0 0)`,
      `{"type":"MultiPoint","coordinates":[${"[0,0],".repeat(1e6)}[0,0]]}`,
    ]
  ) assert.throws(() => parse(text), /limit of 1000000 vertices/);
});

Deno.test("a Garmin route keeps its road and the names of its stops", () => {
  const text = `<gpx><rte><rtept lat="0" lon="0"><name>Home</name><extensions>
    <gpxx:RoutePointExtension><gpxx:rpt lat="1" lon="0"/></gpxx:RoutePointExtension>
    </extensions></rtept><rtept lat="1" lon="1"><name>Work</name></rtept></rte></gpx>`;
  assert.deepEqual(rowsOf(text), [{ stops: ["Home", "Work"], at: [[0, 0], [0, 1], [1, 1]] }]);
});

Deno.test("a placemark keeps its own name beside that of its data, and its time span", () => {
  const text = `<kml><Placemark><name>Depot</name><TimeSpan><begin>2020-05</begin></TimeSpan>
    <ExtendedData><Data name="name"><value>D-1</value></Data></ExtendedData>
    <Point><coordinates>1,2</coordinates></Point></Placemark></kml>`;
  assert.deepEqual(rowsOf(text), [{
    name: "Depot",
    begin: "2020-05",
    data_name: "D-1",
    at: [1, 2],
  }]);
});

Deno.test("a national datum in degrees loads, and a grid named the old way does not", () => {
  const within = (properties) =>
    JSON.stringify({ type: "Point", coordinates: [1, 2], crs: { properties } });
  assert.deepEqual(rowsOf(within({ name: "EPSG:4674" })), [{ at: [1, 2] }]);
  assert.throws(() => parse(within({ code: 27700 })), /EPSG:27700, a projected/);
});
