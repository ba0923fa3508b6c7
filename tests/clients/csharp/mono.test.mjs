import { testOn } from "./suite.mjs";

testOn("Mono", "mono");
