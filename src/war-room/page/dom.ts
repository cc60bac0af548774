/* The page is built from nodes, never from markup, so whatever a model or a repository wrote stays text. */

export type Child = Node | string | number | false | undefined | Child[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;

/** These reorder or hide text, so a person would approve something other than what a model or compiler reads. */
const deceptive = /[\u202A-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]/gu;

function revealed(text: string): string {
  return text.replace(
    deceptive,
    (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase()}›`,
  );
}

function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === false || child === undefined) return [];
  return [child instanceof Node ? child : revealed(String(child))];
}

function filled<Made extends Element>(made: Made, attributes: Attributes | string, children: Child[]): Made {
  const named = typeof attributes === 'string' ? { class: attributes || undefined } : attributes;

  for (const [name, value] of Object.entries(named)) {
    if (typeof value === 'function') made.addEventListener(name.replace(/^on/, ''), value);
    else if (name.startsWith('aria-') && value !== undefined) made.setAttribute(name, String(value));
    else if (value !== undefined && value !== false)
      made.setAttribute(name, value === true ? '' : String(value));
  }
  for (const node of nodesOf(children)) made.append(node);
  return made;
}

/** An HTML element. A string in place of the attributes is its class. */
export function tag<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  return filled(document.createElement(name), attributes, children);
}

export function shape(name: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', name), attributes, children);
}

/** Sets custom properties. The content security policy forbids the `style` attribute. */
export function measured<Made extends HTMLElement>(element: Made, values: Record<string, number>): Made {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, String(value));
  return element;
}

/** Replaces what `parent` holds. The keyboard's focus stays on the same `data-key`, or else in the graph. */
export function redraw(parent: Element, ...children: Child[]): void {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute('data-key');

  parent.replaceChildren(...nodesOf(children));
  if (!key) return;

  const same = parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  (same ?? parent.querySelector<HTMLElement>('.node'))?.focus({ preventScroll: true });
}

/** Runs `add`, and keeps the end in view unless the reader has scrolled away from it. */
export function followingEnd(scroller: Element, add: () => void): void {
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;

  add();
  if (wasAtEnd) scroller.scrollTop = scroller.scrollHeight;
}
