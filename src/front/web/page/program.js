// The compiled program, and the loop that drives it.
import startModule from "./carom.js";
import {causeOf} from "./cover.js";
import {mayTakeTurns, turnImports} from "./turns.js";

const framePeriod = 0.02; // s; a shorter wait is left to the browser's next frame

export class Program {
    /** @param {(cause: string) => void} onStop */
    constructor(onStop) {
        this.onStop = onStop;
        this.module = /** @type {Emscripten} */ ({});
        this.exports = /** @type {Exports} */ ({});
        /** @type {Map<string, (...given: unknown[]) => Promise<number>>} */
        this.entries = new Map();
        this.beforeTick = () => {};
        this.isRunning = false;
        this.hasStopped = false;
        this.wantsFrame = false;
        this.timer = 0;
        this.jobTurn = new MessageChannel(); // unlike a timer, it has no least delay
        this.wantsJobTurn = false;
        this.jobTurn.port1.onmessage = () => this.giveJobsATurn();
    }

    /**
     * @param {Uint8Array} bytes
     * @param {Record<string, Function>} imports those of page.hpp
     * @param {Record<string, string>} environment
     */
    async load(bytes, imports, environment) {
        this.module = await new Promise((resolve, reject) => startModule({
            preRun: [(module) => Object.assign(module.ENV, environment)],
            instantiateWasm: (all, done) => {
                Object.assign(all.env, imports, turnImports(this));
                WebAssembly.instantiate(bytes, all).then(({instance}) => {
                    this.exports = /** @type {any} */ (instance.exports);
                    done(instance);
                }).catch(reject);
            },
        }).then(resolve, reject));
    }

    /** @param {() => void} beforeTick */
    begin(beforeTick) {
        this.beforeTick = beforeTick;
        this.isRunning = true;
    }

    /** @param {string} cause */
    stop(cause) {
        if (!this.hasStopped) this.onStop(cause);
        this.hasStopped = true;
    }

    /**
     * For the functions that may start or wait for a job. Await it before the next call into the program.
     * @param {keyof Exports} name
     * @param {(number | boolean | string)[]} given
     */
    async run(name, ...given) {
        if (this.hasStopped) return 0;
        const entry = this.entries.get(name) || mayTakeTurns(this.exports[name]);
        this.entries.set(name, entry);
        const passed = this.withTexts(given);
        try {
            const result = await entry(...passed.values);
            passed.free();
            return result;
        } catch (error) {
            this.stop(causeOf(error));
            return 0;
        }
    }

    /**
     * For the functions that only note something for the next frame.
     * @param {keyof Exports} name
     * @param {(number | boolean | string)[]} given
     */
    send(name, ...given) {
        if (!this.isRunning || this.hasStopped) return;
        const passed = this.withTexts(given);
        /** @type {Function} */ (this.exports[name])(...passed.values);
        passed.free();
        this.wake();
    }

    /** @param {(number | boolean | string)[]} given */
    withTexts(given) {
        const values = given.map((one) => typeof one === "string" ? this.module.stringToNewUTF8(one) : Number(one));
        const texts = values.filter((_, index) => typeof given[index] === "string");
        return {values, free: () => texts.forEach((text) => this.module._free(text))};
    }

    wake() {
        if (this.wantsFrame || this.hasStopped) return;
        this.wantsFrame = true;
        clearTimeout(this.timer);
        requestAnimationFrame(() => this.tick());
    }

    async tick() {
        this.beforeTick();
        this.wantsFrame = false;
        const wait = await this.run("carom_tick");
        if (wait < framePeriod) this.wake();
        if (!this.wantsFrame) this.timer = setTimeout(() => this.wake(), 1000 * wait);
        this.askForJobTurn();
    }

    askForJobTurn() {
        if (!this.wantsJobTurn) this.jobTurn.port2.postMessage(null);
        this.wantsJobTurn = true;
    }

    async giveJobsATurn() {
        this.wantsJobTurn = false;
        if (await this.run("carom_give_jobs_a_turn")) this.askForJobTurn();
    }
}
