// A page that is one of a few, with links to the others above its cards.
import "./sections.css";
import type { ComponentChildren } from "preact";
import { address } from "./router";

interface SectionsProps {
  heading: ComponentChildren;
  links?: (readonly [path: string, name: string])[];
  children: ComponentChildren;
}

export function Sections({ heading, links, children }: SectionsProps) {
  return (
    <div class="sections">
      <h1>{heading}</h1>
      {links && (
        <nav class="row" aria-label="Sections">
          {links.map(([path, name]) => (
            <a key={path} href={path} aria-current={path === address.value.pathname && "page"}>
              {name}
            </a>
          ))}
        </nav>
      )}
      {children}
    </div>
  );
}
