export interface Rate {
  requests: number;
  seconds: number;
}

/** The Mapbox APIs in use, each with the rate limit of an ordinary account. */
export const APIS = {
  "Search Box": { requests: 10, seconds: 1 },
  "Details": { requests: 10, seconds: 1 },
  "Places": { requests: 100, seconds: 1 },
  "Geocoding": { requests: 1000, seconds: 60 },
  "Directions": { requests: 300, seconds: 60 },
  "Isochrone": { requests: 300, seconds: 60 },
  "Map Matching": { requests: 300, seconds: 60 },
  "Matrix": { requests: 60, seconds: 60 },
  "Matrix (traffic)": { requests: 30, seconds: 60 },
  "Optimization": { requests: 60, seconds: 60 },
  "Static Images": { requests: 1250, seconds: 60 },
  "Tilequery": { requests: 600, seconds: 60 },
  "Tokens": { requests: 100, seconds: 60 },
} as const satisfies Record<string, Rate>;

export type Api = keyof typeof APIS;
