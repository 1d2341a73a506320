import type { Fields } from "../kit/action";
import { Field } from "../kit/fields";
import { accountIdOf } from "../table/people";

export function RefereesField({ handles }: { handles: string[] }) {
  return (
    <Field label="Referees beside you: their account names, one on each line">
      <textarea name="referees" rows={3} defaultValue={handles.join("\n")} />
    </Field>
  );
}

export async function refereesIn(fields: Fields): Promise<string[]> {
  const handles = fields
    .text("referees")
    .split("\n")
    .map((line) => line.trim());
  return [...new Set(await Promise.all(handles.filter(Boolean).map((handle) => accountIdOf(handle))))];
}
