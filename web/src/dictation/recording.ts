export type Recording = {
  /** From 0 to 1. */
  loudness: () => number;
  /** Releases the microphone, and gives 16-bit samples of one channel. */
  finish: (rate: number, longestSeconds: number) => Promise<Blob>;
  discard: () => void;
};

const REFUSALS: Record<string, string> = {
  NotAllowedError: "The browser does not let ibid use the microphone. Allow it for this page.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Another program may be using it.",
};

async function samplesOf(encoded: Blob, rate: number, longestSeconds: number) {
  const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(
    await encoded.arrayBuffer(),
  );
  const samples = sound.getChannelData(0).subarray(0, rate * longestSeconds);
  return new Blob([Int16Array.from(samples, (one) => Math.max(-1, Math.min(1, one)) * 32767)]);
}

export async function record(): Promise<Recording> {
  const microphone = await navigator.mediaDevices
    .getUserMedia({ audio: { channelCount: 1 } })
    .catch((error: Error) => Promise.reject(new Error(REFUSALS[error.name] ?? error.message)));
  const context = new AudioContext();
  const meter = new AnalyserNode(context);
  context.createMediaStreamSource(microphone).connect(meter);
  const recorder = new MediaRecorder(microphone);
  const encoded = new Promise<Blob>(
    (done) => (recorder.ondataavailable = ({ data }) => done(data)),
  );
  recorder.start();

  const discard = () => {
    recorder.stop();
    for (const track of microphone.getTracks()) track.stop();
    void context.close();
  };
  return {
    discard,
    loudness() {
      const wave = new Float32Array(meter.fftSize);
      meter.getFloatTimeDomainData(wave);
      return Math.min(1, 2 * Math.max(...wave));
    },
    async finish(rate, longestSeconds) {
      discard();
      const sound = await encoded;
      return sound.size ? samplesOf(sound, rate, longestSeconds) : sound;
    },
  };
}
