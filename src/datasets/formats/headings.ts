/** What people call the columns that say where a row is. */

const LONGITUDE = /^(lon|lng|long|longitud(e|ine)?|längengrad)$/;
const LATITUDE = /^(lat|latitud(e|ine)?|breitengrad)$/;
/** Words that may go with x and y. With any other, as in price_x, they are no axes. */
const AXIS_WORD = /^(point|coord|coordinate|gps|pos|position|wgs84)$/;
const ADDRESS =
  /^(addr|address|adresse|dirección|anschrift|stra(ss|ß)e|street|city|town|stadt|ort|ville|state|province|zip|zipcode|postcode|postal|postalcode|plz|country)\d?$/;
/** Words that may follow the axis in a heading, and say nothing of which point it belongs to. */
const UNIT_WORD = /^(deg|degrees|dd|decimal)$/;
const SIGN_WORD = /^(dir|direction|ref|hemi?|hemisphere|ns|ew|[nsew])$/;
const STREET = /^(street|road|stra(ss|ß)e|straat|rue|calle)$/;
const HOUSE_NUMBER = /^(house|building|street|haus|huis|)(no|nr|num|number|nummer)$/;

function wordsOf(name: string): string[] {
  return name.normalize().replace(/(?<=[a-z])(?=[A-Z])|(?<=GPS)(?=[A-Z])/g, " ")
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

/** Whether a column is headed as the sign of another, as `lat_dir` or `N/S` is of `Latitude`. */
export function isSignOf(heading: string, column: string): boolean {
  const stem = (name: string): string =>
    wordsOf(name).filter((word) => !SIGN_WORD.test(word) && !UNIT_WORD.test(word))
      .map((word) => LONGITUDE.test(word) ? "lon" : LATITUDE.test(word) ? "lat" : word).join();
  return /^(n\W?s|e\W?w|hemisphere)$/i.test(heading) ||
    (heading !== column && stem(heading) === stem(column));
}

/** The word after the axis, as in `Longitude (W)`, unless it explains signs, as in `(- = W)`. */
export function wordAfterAxis(heading: string): string {
  const [axis = "", last = ""] = wordsOf(heading).filter((word) => !UNIT_WORD.test(word)).slice(-2);
  return (LONGITUDE.test(axis) || LATITUDE.test(axis)) && !/[([].*[-+=]/.test(heading) ? last : "";
}

/** The columns of a house number and its street, where they are apart. */
export function houseAndStreet(names: string[]): [house: string, street: string] | undefined {
  const prefixOf = (name: string): string | undefined =>
    HOUSE_NUMBER.exec(wordsOf(name).join(""))?.[1];
  const street = names.findIndex((name) => {
    const words = wordsOf(name);
    return words.some((word) => STREET.test(word)) && !words.includes("address") && !prefixOf(name);
  });
  // A bare `No` may as well be an order's, so it counts only just after the street.
  const house = names.find((name, i) =>
    prefixOf(name) || (prefixOf(name) === "" && i === street + 1)
  );
  return house && street >= 0 ? [house, names[street]!] : undefined;
}

export function addressColumns(names: string[]): string[] {
  const parts: string[] = houseAndStreet(names) ?? [];
  return names.filter((name) => {
    const words = wordsOf(name);
    return parts.includes(name) || words.some((word) => ADDRESS.test(word)) &&
        !words.some((word) => /^(e?mail|ip|web|id)$/.test(word));
  });
}
