// Stands in for agentmemory's engine, which no registry has. It keeps the state and routes HTTP to the real worker.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

const { WebSocketServer } = createRequire(`${process.argv[2]}/`)("ws");
const scopes = {}, routes = [], functions = new Set(), waiting = new Map();
let worker;

const state = {
  get: (scope, { key }) => scope.get(key) ?? null,
  set: (scope, { key, value }) => (scope.set(key, value), value),
  delete: (scope, { key }) => scope.delete(key),
  list: (scope) => [...scope.values()],
};

function invoke(function_id, data) {
  const [owner, action] = function_id.split("::");
  if (owner === "state" && state[action]) return { result: state[action]((scopes[data.scope] ??= new Map()), data) };
  if (!functions.has(function_id)) return { result: null };
  const invocation_id = randomUUID();
  worker.send(JSON.stringify({ type: "invokefunction", invocation_id, function_id, data }));
  return new Promise((resolve) => waiting.set(invocation_id, resolve));
}

new WebSocketServer({ host: "127.0.0.1", port: 49134 }).on("connection", (socket) =>
  socket.on("message", async (raw, isBinary) => {
    const message = isBinary ? {} : JSON.parse(raw);
    if (message.type === "registerfunction") (worker = socket), functions.add(message.id);
    if (message.type === "registertrigger" && message.config?.api_path) routes.push(message);
    if (message.type === "invocationresult") waiting.get(message.invocation_id)?.(message);
    if (message.type === "invokefunction") {
      const { result, error } = await invoke(message.function_id, message.data);
      socket.send(JSON.stringify({ type: "invocationresult", invocation_id: message.invocation_id, result, error }));
    }
  }),
);

createServer(async (request, response) => {
  const url = new URL(request.url, "http://localhost");
  const body = JSON.parse((await text(request)) || "null");
  for (const { config, function_id } of routes) {
    const found = url.pathname.match(`^${config.api_path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`);
    if (found && config.http_method === request.method) {
      const query_params = Object.fromEntries(url.searchParams);
      const call = { path_params: found.groups ?? {}, query_params, headers: request.headers, body };
      const { result } = await invoke(function_id, call);
      return response.writeHead(result?.status_code ?? 500).end(JSON.stringify(result?.body));
    }
  }
  response.writeHead(404).end();
}).listen(3111, "127.0.0.1");
