import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Something that the server gives once. It takes the focus, so that it is seen. A click selects all of it. */
export function Secret({ text, children }: { text: string; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  return (
    <div ref={box} class="secret stack" tabIndex={-1}>
      <p>{children}</p>
      <code>{text}</code>
    </div>
  );
}
