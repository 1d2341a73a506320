// Panels of which one shows at a time. The others stay as they were left.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { session } from "../../kit/session";
import type { Game } from "../game";
import { Charts } from "./charts";
import { Chat } from "./chat";
import { Companies } from "./companies";
import { LogPanel } from "./log";
import { More } from "./more";
import { Plans } from "./plans";

export function Tabs({ game }: { game: Game }) {
  const shown = useSignal("Log");
  const opened = useSignal(["Log", "Chat"]);
  const hasNewChat = useSignal(false);
  const panels: Record<string, ComponentChildren> = {
    Log: <LogPanel game={game} />,
    Companies: <Companies game={game} />,
    Charts: <Charts game={game} isShown={shown.value === "Charts"} />,
    Chat: (
      <Chat
        game={game}
        onNews={() => {
          hasNewChat.value = shown.peek() !== "Chat";
        }}
      />
    ),
    ...(session.value && { Plans: <Plans game={game} isShown={shown.value === "Plans"} /> }),
    More: <More game={game} />,
  };
  const names = Object.keys(panels);

  function show(name: string) {
    shown.value = name;
    opened.value = [...new Set([...opened.value, name])];
    if (name === "Chat") hasNewChat.value = false;
  }

  function onKeyDown({ key }: KeyboardEvent) {
    const step = key === "ArrowLeft" ? -1 : key === "ArrowRight" ? 1 : 0;
    const next = step && names.at((names.indexOf(shown.value) + step) % names.length);
    if (!next) return;
    show(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <section class="tabs">
      <div role="tablist" onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            type="button"
            role="tab"
            aria-selected={name === shown.value}
            tabIndex={name === shown.value ? 0 : -1}
            onClick={() => show(name)}
          >
            {name}
            {name === "Chat" && hasNewChat.value && <span class="tag">new</span>}
          </button>
        ))}
      </div>
      {names
        .filter((name) => opened.value.includes(name))
        .map((name) => (
          <div key={name} class="panel" role="tabpanel" aria-label={name} tabIndex={0} hidden={name !== shown.value}>
            {panels[name]}
          </div>
        ))}
    </section>
  );
}
