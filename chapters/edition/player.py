"""The slider that shows an animation, in the HTML edition and in the notebooks."""

import json
from base64 import b64encode
from html import escape
from io import BytesIO

from PIL import Image, ImageSequence

# It fetches nothing and has no ids, so a page or a notebook can hold any number of copies.
PLAYER = """<span class="player" style="display: block; max-width: {width}px; margin: auto">
<img src="{first}" alt="{alt}" style="width: 100%">
<span class="controls" style="display: flex; gap: 1em">
<button type="button" style="width: 5em; height: 2.2em" onclick="{play}">Play</button>
<input type="range" aria-label="Frame" max="{last}" value="0" autocomplete="off"
  style="flex: 1; min-width: 0" data-frames="{frames}" oninput="{move}">
</span></span>"""
MOVE = """this.frames ??= JSON.parse(this.dataset.frames);
  this.closest('.player').querySelector('img').src = this.frames[this.value].image;
  const button = this.previousElementSibling;
  if (event?.isTrusted && button.textContent == 'Pause') button.click();"""
PLAY = """const slider = this.nextElementSibling;
  const step = () => {
    slider.value = slider.value == slider.max ? 0 : slider.valueAsNumber + 1;
    slider.oninput();
    if (this.isConnected) this.timer = setTimeout(step, slider.frames[slider.value].milliseconds);
  };
  clearTimeout(this.timer);
  this.textContent = this.textContent == 'Play' ? 'Pause' : 'Play';
  if (this.textContent == 'Pause') step();"""


def player(gif: bytes, alt: str) -> str:
    """Return HTML that holds each frame of a GIF, with a slider and a button to play or pause."""
    film, frames = Image.open(BytesIO(gif)), []
    for frame in ImageSequence.Iterator(film):
        png = BytesIO()
        frame.convert("RGB").quantize(dither=Image.Dither.NONE).save(png, "png")
        image = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
        frames.append({"image": image, "milliseconds": frame.info["duration"]})
    return PLAYER.format(
        width=film.width,
        first=frames[0]["image"],
        alt=escape(alt),
        last=len(frames) - 1,
        frames=escape(json.dumps(frames)),
        play=escape(PLAY),
        move=escape(MOVE),
    )
