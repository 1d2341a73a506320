import { useLayoutEffect, useRef } from "preact/hooks";

/** Takes the keyboard's focus from the map, or from a button that has gone, to whatever has just been chosen. */
export function useFocusOn(choice: unknown) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (choice && (focused === document.body || focused?.closest(".map")))
      heading.current?.focus({ preventScroll: true });
  }, [choice]);
  return heading;
}
