"""Makes the manual's pictures, from a real Calc on a virtual screen.

    python -m docs.pictures

It needs what .ci/install-hosts installs.
"""

import io
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageGrab

from regbayes_xl.actions.new import new
from regbayes_xl.reports.formats import Export
from tests.hosts.office import Office, Profile
from tests.hosts.screen import Screen

IMAGES = Path(__file__).with_name("images")
SCREENS = ("single-study", "many-studies", "t-test", "planning")
# The first screen, without the window around it: left, top, right and bottom.
PAGE = (38, 143, 1378, 818)
FIGURES = {"forest": ("meta-analysis", 2), "sequential": ("sequential", 1)}


def save(picture, name):
    picture.convert("RGB").quantize(128).save(IMAGES / f"{name}.png", optimize=True)


def main():
    for name, (template, number) in FIGURES.items():
        png = Export(new(template).xlsx, template).figure_files()[f"figure-{number}.png"]
        save(Image.open(io.BytesIO(png)).reduce(2), name)
    with tempfile.TemporaryDirectory() as folder, Screen() as screen:
        profile = Profile(Path(folder)).install()
        with Office(profile, screen) as office:
            for name in SCREENS:
                path = Path(folder, f"{name}.xlsx")
                path.write_bytes(new(name).xlsx)
                subprocess.run(["soffice", path], env=profile.environment | screen.variables)
                screen.wait_for(path.name)
                time.sleep(2)
                screen.press("Escape")  # the tip of the day
                time.sleep(2)
                with office.on_screen():
                    save(ImageGrab.grab(PAGE, xdisplay=screen.variables["DISPLAY"]), name)


if __name__ == "__main__":
    main()
