// The answers of the routes under /economy.

export interface Flow {
  made: number;
  destroyed: number;
}

export interface Supply extends Flow {
  type: "item" | "currency";
  id: string;
  exists: number;
}

export interface Cause extends Flow {
  cause: string;
}

export interface Day extends Flow {
  day: string;
  exists: number;
  causes: Cause[];
}

export interface SupplyByDay extends Supply {
  since?: string;
  days: Day[];
}
