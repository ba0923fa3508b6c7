import type { ComponentType } from "preact";
import { useLoadedOnce } from "../api/resource.ts";
import { Failure, Loading } from "../ui/index.ts";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let Loaded: ComponentType<Props> | undefined;
  return function Lazy(props: Props) {
    const { error, reload } = useLoadedOnce(async () => {
      Loaded ??= await load();
    }, []);
    if (Loaded) return <Loaded {...props} />;
    return error ? <Failure error={error} retry={reload} /> : <Loading />;
  };
}
