// The options of a select, under labels that tell them apart.
import { normalizeText } from "./dom.ts";

export type Option = { element: HTMLOptionElement; label: string };

export const plainLabel = (option: HTMLOptionElement): string => normalizeText(option.label);

export const groupOf = ({ parentElement }: HTMLOptionElement): string =>
  parentElement instanceof HTMLOptGroupElement ? normalizeText(parentElement.label) : "";

/** Options of one label and different values get their group's name or, failing that, a number. */
export function optionsOf(select: HTMLSelectElement): Option[] {
  const options = [...select.options].map((element) => ({ element, label: plainLabel(element) }));
  const namesakes = (isSame: (one: Option, other: Option) => boolean): Option[][] => {
    const byLabel = new Map<string, Option[]>();
    for (const option of options.filter(({ element, label }) => label && !element.hidden && !element.disabled))
      byLabel.set(option.label, [...(byLabel.get(option.label) ?? []).slice(-50), option]);
    return [...byLabel.values()].filter(([first, ...rest]) => first && !rest.every((other) => isSame(first, other)));
  };
  const hasSameValue = (one: Option, other: Option): boolean => one.element.value === other.element.value;
  const isSame = (one: Option, other: Option): boolean =>
    hasSameValue(one, other) && (one.element.hasAttribute("value") || groupOf(one.element) === groupOf(other.element));
  for (const option of namesakes(isSame).flat())
    if (groupOf(option.element)) option.label = `${groupOf(option.element)}: ${option.label}`;
  for (const same of namesakes(hasSameValue)) for (const [at, option] of same.entries()) option.label += ` (${at + 1})`;
  return options;
}

const wordsOf = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");

/** The options that a text means, by the best way in which it fits any. With `loosely`, by a value or a part too. */
export function optionsNamed(select: HTMLSelectElement, text: string, loosely: boolean): Option[] {
  const options = optionsOf(select);
  const [exact, lower, words] = [normalizeText(text), normalizeText(text).toLowerCase(), wordsOf(text)];
  const withGroup = ({ element }: Option): boolean => {
    const [group, label] = [wordsOf(groupOf(element)), wordsOf(plainLabel(element))];
    return group !== "" && (words === `${group} ${label}` || words === `${label} ${group}`);
  };
  const ways: ((option: Option) => boolean)[] = [
    ({ element, label }) => label === exact || plainLabel(element) === exact,
    ({ element }) => loosely && element.value === text,
    ({ element, label }) => label.toLowerCase() === lower || plainLabel(element).toLowerCase() === lower,
    withGroup,
    ({ label }) => loosely && lower !== "" && label.toLowerCase().includes(lower),
  ];
  for (const fits of ways) {
    const found = options.filter(fits);
    const usable = found.filter(({ element }) => !element.hidden && !element.matches(":disabled"));
    // A list may repeat its commonest options at the top.
    const distinct = usable.filter(
      ({ label }, at) => at > 50 || usable.findIndex((other) => other.label === label) === at,
    );
    if (found.length > 0) return distinct.length > 0 ? distinct : found.slice(0, 1);
  }
  return [];
}
