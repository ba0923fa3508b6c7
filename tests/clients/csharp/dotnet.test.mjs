import { join } from "node:path";
import { root } from "../../support/server.mjs";
import { testOn } from "./suite.mjs";

testOn(".NET", join(root, "clients/dotnet.sh"));
