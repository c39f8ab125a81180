/** What people call the columns that say where a row is. */

const LONGITUDE = /^(lon|lng|long|longitud(e|ine)?|längengrad)$/;
const LATITUDE = /^(lat|latitud(e|ine)?|breitengrad)$/;
/** Words that may go with x and y. With any other, as in price_x, they are no axes. */
const AXIS_WORD = /^(point|coord|coordinate|gps|pos|position|wgs84)$/;
const ADDRESS =
  /^(addr|address|adresse|dirección|anschrift|stra(ss|ß)e|street|city|town|stadt|ort|ville|state|province|zip|zipcode|postcode|postal|postalcode|plz|country)\d?$/;
const HOUSE_NUMBER = /^(house|building|street|haus|huis|)(no|nr|num|number|nummer)$/;

export function wordsOf(name: string): string[] {
  return name.normalize().replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];
}

/** Longitude and latitude columns that belong together, as pickup_lon and pickup_lat do. */
export function coordinatePairs(names: string[]): [x: string, y: string][] {
  const pairs = (xWord: RegExp, yWord: RegExp, allowed = /./): [string, string][] => {
    const [xs, ys] = [xWord, yWord].map((axis) =>
      names.flatMap((name) => {
        const words = wordsOf(name);
        const rest = words.filter((word) => !axis.test(word.replace(/\d$/, "")));
        const isAxis = rest.length < words.length && rest.every((word) => allowed.test(word));
        const stem = `${rest} ${name.match(/\d$/) ?? ""}`;
        return isAxis && !pairOrder(name) ? [{ name, stem }] : [];
      })
    );
    const isOnlyPair = xs!.length === 1 && ys!.length === 1;
    return xs!.flatMap((x) =>
      ys!.filter((y) => y.name !== x.name && (isOnlyPair || y.stem === x.stem))
        .map((y): [string, string] => [x.name, y.name])
    );
  };
  const named = pairs(LONGITUDE, LATITUDE);
  return named.length > 0 ? named : pairs(/^(x|easting)$/, /^(y|northing)$/, AXIS_WORD);
}

/** The axis that comes first, for a heading that names both, such as LatLng. */
export function pairOrder(name: string): "longitude" | "latitude" | undefined {
  const letters = wordsOf(name).join("");
  if (/lat(itude)?(lon|lng)/.test(letters)) return "latitude";
  if (/(long?|lng)(itude)?lat/.test(letters)) return "longitude";
}

/** A bare `No` may as well be an order's, so it counts only just after the street. */
export function isHouseNumber(names: string[], index: number): boolean {
  const [, house] = HOUSE_NUMBER.exec(wordsOf(names[index] ?? "").join("")) ?? [];
  return house !== undefined && (house !== "" || /str(eet|a(ss|ß)e)/i.test(names[index - 1] ?? ""));
}

export function addressColumns(names: string[]): string[] {
  return names.filter((name, index) => {
    const words = wordsOf(name);
    return isHouseNumber(names, index) || words.some((word) => ADDRESS.test(word)) &&
        !words.some((word) => /^(e?mail|ip|web|id)$/.test(word));
  });
}
