/** Longitude and latitude in degrees. */
export type Position = [longitude: number, latitude: number];

/** Two or more positions. */
export type Line = Position[];

/** Closed rings: the shell, then its holes. Either winding is fine. */
export type Polygon = Line[];

/** A box whose west edge is greater than its east edge when it spans the antimeridian. */
export type Box = [west: number, south: number, east: number, north: number];

/** A GeoJSON geometry whose positions are known to be valid and two-dimensional. */
export type Geometry =
  | { type: "Point"; coordinates: Position }
  | { type: "MultiPoint"; coordinates: Position[] }
  | { type: "LineString"; coordinates: Line }
  | { type: "MultiLineString"; coordinates: Line[] }
  | { type: "Polygon"; coordinates: Polygon }
  | { type: "MultiPolygon"; coordinates: Polygon[] }
  | { type: "GeometryCollection"; geometries: Geometry[] };

/** A GeoJSON feature. A table row with no location has a null geometry. */
export interface Feature<G extends Geometry | null = Geometry | null> {
  type: "Feature";
  id?: string | number;
  geometry: G;
  properties: Record<string, unknown>;
}
