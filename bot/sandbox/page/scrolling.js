// A list follows new messages, unless the reader has scrolled up or is pointing at it: scrolling then would put
// another button under the pointer. It offers "New messages" instead.

const NEAR_PX = 40;
const scrollers = new WeakMap();

export function scrollerOf(list) {
  if (!scrollers.has(list)) scrollers.set(list, new Scroller(list));
  return scrollers.get(list);
}

class Scroller {
  #list;
  #offer;
  #isPointedAt = false;
  // The height at the last drawing. The present one will not do, because opening a panel rewraps the text.
  #height = 0;

  constructor(list) {
    this.#list = list;
    this.#offer = list.parentElement.querySelector(".unseen");
    this.#offer.addEventListener("click", () => this.toEnd());
    list.addEventListener("pointermove", () => (this.#isPointedAt = true));
    list.addEventListener("pointerleave", () => (this.#isPointedAt = false));
    list.addEventListener("scroll", () => (this.#offer.hidden ||= this.#isNear(list.scrollHeight)));
  }

  // Asking for the end outranks a pointer that was left lying on the list.
  toEnd() {
    this.#list.scrollTop = this.#height = this.#list.scrollHeight;
    this.#offer.hidden = true;
    this.#isPointedAt = false;
  }

  around(redraw) {
    const list = this.#list;
    const wasAtEnd = this.#isNear(Math.min(this.#height, list.scrollHeight));
    const newest = list.lastElementChild?.dataset.ts;
    const pointed = this.#isPointedAt && list.querySelector("article:hover")?.dataset.ts;
    const topOfPointed = () => list.querySelector(`[data-ts="${pointed}"]`)?.getBoundingClientRect().top;
    const top = topOfPointed();
    redraw();
    if (pointed) {
      const shift = topOfPointed() - top;
      if (shift) list.scrollTop += shift;
    } else if (wasAtEnd && list.scrollHeight !== this.#height) this.toEnd();
    const hasNews = list.lastElementChild?.dataset.ts !== newest || (wasAtEnd && list.scrollHeight > this.#height);
    if (hasNews && !this.#isNear(list.scrollHeight)) this.#offer.hidden = false;
    this.#height = list.scrollHeight;
  }

  #isNear(height) {
    return height - this.#list.scrollTop - this.#list.clientHeight < NEAR_PX;
  }
}
