import { render } from "preact";
import { Loading } from "../ui/index.ts";

render(<Loading />, document.getElementById("app") as HTMLElement);
