/** A double click is one wish. Its second click must not land on whatever the first has put under
 * the pointer, nor do a thing twice. Only a control marked `data-repeats` counts every click. */
export function readDoubleClicksAsOne() {
  let first: { control: Element | null; name: string } = { control: null, name: "" };
  const onClick = (event: MouseEvent) => {
    const control = (event.target as Element).closest("[data-repeats]");
    const name = control?.textContent ?? "";
    if (event.detail <= 1) first = { control, name };
    else if (!control || control !== first.control || name !== first.name) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", onClick, { capture: true });
}
