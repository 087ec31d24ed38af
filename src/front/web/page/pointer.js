// The mouse, a pen and fingers. One finger acts as the left button, or scrolls a panel; two move the camera.

/** @typedef {import("./program.js").Program} Program */
/** @typedef {{clientX: number, clientY: number, timeStamp: number}} Spot */

const notchPixels = 100; // of a wheel that counts in pixels
const pinchNotchPixels = 14; // of a touchpad's pinch, which comes as the wheel with Ctrl
const scrolledByNotch = 80; // ImGui scrolls five lines
const leastSwipe = 8; // pixels
const waitOnScene = 80; // ms for a second finger to land, before the first one presses
const waitOnPanel = 300; // ms of rest, after which a finger drags a control up or down, and does not scroll
const buttonBits = [1, 4, 2]; // in PointerEvent.buttons: left, middle, right

/** @type {(program: Program, spot: Spot) => void} */
const move = (program, spot) => program.send("carom_move", spot.clientX, spot.clientY, spot.timeStamp / 1000);

/** @type {(program: Program, button: number, isDown: boolean, spot: Spot) => void} */
const press = (program, button, isDown, spot) =>
    program.send("carom_button", button, isDown, spot.clientX, spot.clientY, spot.timeStamp / 1000);

/**
 * The browser gives one event a frame, and the speed of a throw needs those that it stands for.
 * @param {Program} program
 * @param {PointerEvent} event
 */
function moveAlong(program, event) {
    const path = event.getCoalescedEvents ? event.getCoalescedEvents() : [];
    for (const spot of path.length > 0 ? path : [event]) move(program, spot);
}

class Fingers {
    /** @param {Program} program */
    constructor(program) {
        this.program = program;
        /** @type {Map<number, Spot>} */
        this.down = new Map();
        /** @type {"undecided" | "press" | "scroll" | "pinch" | "over"} */
        this.gesture = "over";
        this.first = {clientX: 0, clientY: 0, timeStamp: 0};
        this.isOnScene = false;
        this.timer = 0;
    }

    /** @param {PointerEvent} event */
    land(event) {
        if (this.down.size === 0) {
            this.gesture = "undecided";
            this.first = event;
            this.isOnScene = this.program.exports.carom_is_on_scene(event.clientX, event.clientY) !== 0;
            move(this.program, event);
            if (this.isOnScene) this.timer = setTimeout(() => this.beginPress(), waitOnScene);
        } else {
            if (this.gesture === "press") press(this.program, 0, false, [...this.down.values()][0]);
            this.program.send("carom_leave");
            this.gesture = this.isOnScene ? "pinch" : "over";
        }
        this.down.set(event.pointerId, event);
    }

    beginPress() {
        if (this.gesture !== "undecided") return;
        this.gesture = "press";
        press(this.program, 0, true, this.first);
    }

    /** The middle of the first two, and the distance between them. */
    span() {
        const [a, b] = this.down.values();
        const length = Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
        return {x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2, length};
    }

    /** @param {PointerEvent} event */
    slide(event) {
        const last = this.down.get(event.pointerId);
        if (!last) return;
        const before = this.gesture === "pinch" && this.down.size > 1 ? this.span() : null;
        this.down.set(event.pointerId, event);
        if (before) {
            const now = this.span();
            const spread = now.length / before.length;
            return this.program.send("carom_pinch", now.x, now.y, now.x - before.x, now.y - before.y, spread);
        }
        const across = Math.abs(event.clientX - this.first.clientX);
        const along = Math.abs(event.clientY - this.first.clientY);
        if (this.gesture === "undecided" && Math.max(across, along) > leastSwipe) {
            const hasRested = event.timeStamp - this.first.timeStamp > waitOnPanel;
            if (!this.isOnScene && along > across && !hasRested) this.gesture = "scroll";
            this.beginPress();
        }
        if (this.gesture === "press") moveAlong(this.program, event);
        if (this.gesture !== "scroll") return;
        this.program.send("carom_wheel", 0, (event.clientY - last.clientY) / scrolledByNotch);
    }

    /** @param {PointerEvent} event */
    lift(event) {
        const last = this.down.get(event.pointerId);
        if (!last) return;
        this.down.delete(event.pointerId);
        clearTimeout(this.timer);
        const isTap = this.gesture === "undecided" && event.type === "pointerup";
        if (isTap) this.beginPress();
        if (this.gesture === "press") {
            const {clientX, clientY} = isTap ? this.first : last;
            press(this.program, 0, false, {clientX, clientY, timeStamp: event.timeStamp});
        }
        if (this.down.size > 0) return;
        this.gesture = "over";
        this.program.send("carom_leave"); // or a tooltip would open where the finger was
    }
}

/**
 * @param {Program} program
 * @param {HTMLCanvasElement} canvas
 */
export function takePointers(program, canvas) {
    const fingers = new Fingers(program);
    let held = 0;

    // A second button comes as a move, so each event is searched for changes.
    /** @param {PointerEvent} event */
    function useMouse(event) {
        if (event.type === "pointermove") moveAlong(program, event);
        buttonBits.forEach((bit, button) => {
            if ((held ^ event.buttons) & bit) press(program, button, (event.buttons & bit) !== 0, event);
        });
        held = event.buttons;
    }

    canvas.onpointerdown = (event) => {
        canvas.setPointerCapture(event.pointerId);
        program.send("carom_use_finger", event.pointerType !== "mouse");
        if (event.pointerType === "touch") fingers.land(event);
        else useMouse(event);
    };
    canvas.onpointermove = (event) => event.pointerType === "touch" ? fingers.slide(event) : useMouse(event);
    canvas.onpointerup = (event) => event.pointerType === "touch" ? fingers.lift(event) : useMouse(event);
    canvas.onpointercancel = canvas.onpointerup;
    canvas.onpointerleave = (event) => event.pointerType !== "touch" && program.send("carom_leave");
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onmousedown = (event) => {
        event.preventDefault(); // which would take the focus from the field for typing
        window.focus(); // in another page's frame, keys come only after this
    };
    canvas.addEventListener("wheel", (event) => {
        event.preventDefault();
        const isPinch = event.ctrlKey && Math.abs(event.deltaY) < notchPixels / 2;
        const notch = [isPinch ? pinchNotchPixels : notchPixels, 3, 1][event.deltaMode]; // pixels, lines or pages
        move(program, event);
        program.send("carom_wheel", event.deltaX / notch, -event.deltaY / notch);
    }, {passive: false});
    addEventListener("blur", () => program.send("carom_lose_focus"));
}
