import { signal } from "@preact/signals";
import { h, type Attributes, type ComponentType } from "preact";
import { toastError } from "./Toast";

/** A component whose code is fetched when it is first drawn, or on `preload`. */
export function lazy<P extends object>(load: () => Promise<ComponentType<P>>) {
  const component = signal<ComponentType<P>>();
  let loading: Promise<unknown> | undefined;
  const preload = () =>
    void (loading ??= load().then(
      (loaded) => (component.value = loaded),
      (error: unknown) => {
        loading = undefined;
        toastError(error);
      },
    ));
  function Lazy(props: P) {
    preload();
    return component.value ? h(component.value, props as P & Attributes) : null;
  }
  return Object.assign(Lazy, { preload });
}
