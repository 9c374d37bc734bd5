// Checks JSON against the SDKs' types, by compiling it as literals.
import { join } from "node:path";
import ts from "typescript";

export type Typed = [type: string, value: unknown];

// What is added to an SDK's type here comes from the provider's documentation alone.
const PRELUDE = `
import type Anthropic from "@anthropic-ai/sdk";
import type * as Google from "@google/genai";
import type * as Ollama from "ollama/browser";
import type OpenAI from "openai";

type ResponsesRequest = OpenAI.Responses.ResponseCreateParamsStreaming & { store: false };
type ResponsesEvent = OpenAI.Responses.ResponseStreamEvent;
type AnthropicRequest = Anthropic.MessageCreateParamsStreaming;
type AnthropicEvent = Anthropic.RawMessageStreamEvent;

type Plain<T> = T extends string ? \`\${T}\` : T extends object ? { [K in keyof T]: Plain<T[K]> } : T;
type GeminiRequest = Plain<{
  contents: Google.Content[];
  systemInstruction?: Google.Content;
  tools?: Google.Tool[];
  generationConfig: Google.GenerationConfig;
}>;
type GeminiEvent = Plain<Pick<Google.GenerateContentResponse, "candidates" | "usageMetadata">>;

type OllamaMessage = Ollama.Message | (Omit<Ollama.Message, "tool_calls"> & {
  tool_call_id?: string;
  tool_calls?: (Ollama.ToolCall & { id: string })[];
});
type OllamaRequest = Omit<Ollama.ChatRequest, "messages"> & {
  messages: OllamaMessage[];
  truncate: false;
  shift: false;
};
type OllamaEvent = Partial<Omit<Ollama.ChatResponse, "message">> & { message: OllamaMessage };

type ChatRequest = OpenAI.ChatCompletionCreateParamsStreaming;
type ChatEvent = Chunk<{ reasoning_content?: string }>;
type Chunk<Delta, Usage = {}> = Omit<OpenAI.ChatCompletionChunk, "choices" | "usage"> & {
  choices: (OpenAI.ChatCompletionChunk.Choice & { delta: Delta })[];
  usage?: OpenAI.CompletionUsage & Usage;
};
type Replaying<Reasoning> = Omit<ChatRequest, "messages"> & {
  messages: (
    | Exclude<OpenAI.ChatCompletionMessageParam, { role: "assistant" }>
    | (OpenAI.ChatCompletionAssistantMessageParam & Reasoning)
  )[];
};
type DeepSeekRequest = Replaying<{ reasoning_content: string }> & {
  thinking?: { type: "enabled" | "disabled" };
};
type DeepSeekEvent = Chunk<{ reasoning_content?: string }, { prompt_cache_hit_tokens: number }>;
type Reasoning = { reasoning?: string; reasoning_content?: string };
type OwnServerRequest = Replaying<Reasoning> & { chat_template_kwargs?: object };
type OwnServerEvent = Chunk<Reasoning>;
`;

/** For each value, the compiler's complaint, or "". */
export function typeErrors(values: Typed[]): string[] {
  const lines = values.map(
    ([type, value], at) => `const v${at}: ${type} = ${JSON.stringify(value)};`,
  );
  const text = `${lines.join("\n")}\n${PRELUDE}`;
  const file = join(import.meta.dirname, "values.ts");
  const options: ts.CompilerOptions = {
    strict: true,
    types: [],
    lib: ["lib.es2023.d.ts"],
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
  const host = ts.createCompilerHost(options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  host.readFile = (name) => (name === file ? text : ts.sys.readFile(name));
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file);
  if (!source) throw new Error("the values were not read");
  const errors = values.map(() => "");
  for (const { start = 0, messageText } of program.getSemanticDiagnostics(source)) {
    const message = ts.flattenDiagnosticMessageText(messageText, "\n");
    const { line } = source.getLineAndCharacterOfPosition(start);
    if (line >= values.length) throw new Error(message);
    errors[line] += `${values[line]?.[0]}: ${message}\n`;
  }
  return errors;
}
