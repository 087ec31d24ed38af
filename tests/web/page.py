"""One tab with Carom in it, used with real mouse, key and touch events. Controls are found by name."""
import base64
import json
import time
import zlib
from pathlib import Path
from typing import Any, Callable

from chromium import PATIENCE, Chromium, Json

Spot = tuple[float, float]
CTRL = 2
KEY_CODES = {"Enter": 13, "Escape": 27, "Space": 32}


def link_to(scene: Json | bytes) -> str:
    packed = zlib.compress(scene if isinstance(scene, bytes) else json.dumps(scene).encode())
    return "#scene=" + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def scene_in(link: str) -> Json:
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(link.split("#scene=")[1] + "==")))


class Page:
    def __init__(self, browser: Chromium, folder: Path, size: tuple[int, int] = (800, 500), phone: bool = False,
                 script: str = "") -> None:
        self.browser = browser
        self.folder = folder
        self.target = browser.ask("Target.createTarget", url="about:blank", newWindow=True)["targetId"]
        self.session = browser.ask("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.ask(domain + ".enable")
        browser.ask("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        self.ask("Page.setInterceptFileChooserDialog", enabled=True)
        self.ask("Emulation.setFocusEmulationEnabled", enabled=True)
        self.ask("Emulation.setTouchEmulationEnabled", enabled=phone, maxTouchPoints=5)
        self.phone = phone
        self.resize(size)
        self.ask("Page.addScriptToEvaluateOnNewDocument",
                 source="window.caromTest = {environment: {CAROM_STATUS_FILE: '/status', CAROM_ASSERTS: '1'}};" + script)

    def ask(self, method: str, **given: Any) -> Json:
        return self.browser.ask(method, self.session, **given)

    def close(self) -> None:
        self.browser.ask("Target.closeTarget", targetId=self.target)

    def resize(self, size: tuple[int, int]) -> None:
        self.ask("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], mobile=self.phone,
                 deviceScaleFactor=2 if self.phone else 1)

    def value(self, script: str) -> Any:
        return self.ask("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)["result"].get("value")

    def heard(self, method: str) -> list[Json]:
        return [event["params"] for event in self.browser.events
                if event["method"] == method and event.get("sessionId") == self.session]

    def faults(self) -> list[str]:
        """Uncaught exceptions, calls that WebGL refused, and requests that the page's policy blocked."""
        logged = [one["entry"]["text"] for one in self.heard("Log.entryAdded")]
        return [str(one) for one in self.heard("Runtime.exceptionThrown")] + [
            text for text in logged if "INVALID_" in text or "Content Security Policy" in text]

    def notice(self) -> str:
        return self.value("!cover.hidden && progress.hidden ? notice.textContent : ''") or ""

    def state(self) -> dict[str, str]:
        text = self.value("caromTest.read && caromTest.read('/status')") or ""
        return dict(line.split("\t", 1) for line in text.split("\n") if line)

    def __getitem__(self, key: str) -> str:
        return self.state().get(key, "")

    def vector(self, key: str) -> list[float]:
        return [float(part) for part in self[key].split()]

    def wait(self, what: str, holds: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE
        while not (result := holds()):
            if time.monotonic() > deadline or (self.notice() and not holds()):
                raise AssertionError(f"waited in vain for {what}: {self.notice() or self['message']} {self.faults()}")
            time.sleep(0.05)
        return result

    def wait_for(self, key: str, value: str) -> None:
        self.wait(f"{key} to be {value!r}", lambda: self[key] == value)

    def settle(self) -> None:
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.wait_for("frames_owed", "0")

    def visit(self, address: str) -> "Page":
        self.ask("Page.navigate", url=address)
        self.wait("the start", lambda: self.state() or self.notice())
        return self

    def reload(self) -> None:
        self.value("caromTest.read = null")
        loads = len(self.heard("Page.loadEventFired"))
        self.ask("Page.reload")
        while len(self.heard("Page.loadEventFired")) == loads:
            self.browser.events.append(self.browser.read())
        self.wait("the start", self.state)

    def find(self, name: str) -> Spot:
        x, y, _ = self.wait(name, lambda: self.vector("at:" + name))
        return x, y

    def mouse(self, kind: str, spot: Spot, held: bool = False, **more: Any) -> None:
        button = "left" if held or kind == "Released" else "none"
        self.ask("Input.dispatchMouseEvent", type="mouse" + kind, x=spot[0], y=spot[1], button=button,
                 buttons=int(held), clickCount=1, **more)

    def touch(self, kind: str, *spots: Spot, **more: Any) -> None:
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(spots)]
        self.ask("Input.dispatchTouchEvent", type="touch" + kind, touchPoints=points, **more)

    def stroke(self, start: Spot, end: Spot, seconds: float = 0.3, steps: int = 6) -> None:
        """At an even speed, by the events' own clock. With no steps it is a click or a tap."""
        began = time.time()
        if self.phone:
            self.touch("Start", start, timestamp=began)
        else:
            self.mouse("Moved", start, timestamp=began)
            self.mouse("Pressed", start, True, timestamp=began)
        for step in range(1, steps + 1):
            share = step / steps
            spot = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            if self.phone:
                self.touch("Move", spot, timestamp=began + seconds * share)
            else:
                self.mouse("Moved", spot, True, timestamp=began + seconds * share)
        if self.phone:
            self.touch("End", timestamp=began + seconds)
        else:
            self.mouse("Released", end, timestamp=began + seconds)
        self.settle()

    def click(self, *names: str) -> None:
        for name in names:
            spot = self.find(name)
            self.stroke(spot, spot, 0, 0)

    def click_element(self, name: str) -> None:
        x, y = self.value(f"(box => [box.x + box.width / 2, box.y + box.height / 2])"
                          f"(document.getElementById('{name}').getBoundingClientRect())")
        self.stroke((x, y), (x, y), 0, 0)

    def key(self, code: str, key: str = "", modifiers: int = 0, commands: tuple[str, ...] = ()) -> None:
        for kind, held in (("keyDown", modifiers), ("keyUp", 0)):
            self.ask("Input.dispatchKeyEvent", type=kind, code=code, key=key or code, modifiers=held,
                     windowsVirtualKeyCode=KEY_CODES.get(code, ord(code[-1])), commands=list(commands))
        self.settle()

    def set_field(self, name: str, text: str) -> None:
        """The text comes with no keys, as from a phone's keyboard."""
        self.click(name)
        self.wait_for("text_input", "1")
        self.key("KeyA", "a", CTRL)
        self.ask("Input.insertText", text=text)
        self.key("Enter")

    def write(self, name: str, content: str) -> str:
        (self.folder / "given").mkdir(exist_ok=True)
        (self.folder / "given" / name).write_text(content)
        return str(self.folder / "given" / name)

    def drop(self, file: str) -> None:
        for kind in ("dragEnter", "dragOver", "drop"):
            self.ask("Input.dispatchDragEvent", type=kind, x=100, y=100,
                     data={"items": [], "files": [file], "dragOperationsMask": 1})

    def pick(self, file: str) -> None:
        chooser = self.wait("the picker", lambda: self.value("0") or self.heard("Page.fileChooserOpened"))[-1]
        self.ask("DOM.setFileInputFiles", files=[file], backendNodeId=chooser["backendNodeId"])

    def download(self, name: str) -> bytes:
        file = self.folder / name
        self.wait("a download", lambda: [one for one in self.folder.glob("*.*") if one.suffix != ".crdownload"])
        assert file.exists(), list(self.folder.iterdir())
        content = file.read_bytes()
        file.unlink()
        return content

    def screenshot(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.ask("Page.captureScreenshot")["data"]))
