#include "server/http_server.h"

// A page opens many connections at once, and an idle one need not look for a shutdown often.
#define CPPHTTPLIB_LISTEN_BACKLOG 128
#define CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND 100'000
#include <httplib.h>
#include <sodium.h>

#include <semaphore>

#include "base/error.h"
#include "base/text.h"
#include "mcp/http.h"
#include "server/dispatch.h"
#include "server/media_types.h"
#include "server/web_files.h"

namespace ibid {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr int kUsualPort = 4243;
constexpr int kUsualPortTries = 10;
constexpr std::size_t kMaxBodyBytes = 64'000'000;
constexpr std::size_t kMaxConnections = 256;
constexpr const char* kJson = "application/json";
constexpr std::string_view kMcpPath = "/mcp";
// A card should go soon after the client that asked.
constexpr Millis kWatchfulness(200);
// Some HTTP libraries drop a stream that says nothing for minutes.
constexpr std::chrono::seconds kLongestSilence(60);
constexpr std::string_view kComment = ":\n";
constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' blob: data:; media-src 'self' blob: data:; font-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

// A stream holds its thread for hours, so a pool would run dry.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> work) override {
    connections_.remove_if([](const Connection& connection) { return connection.over.load(); });
    if (connections_.size() >= kMaxConnections) return false;
    Connection& connection = connections_.emplace_back();
    connection.thread = std::jthread([&connection, work = std::move(work)] {
      work();
      connection.over = true;
    });
    return true;
  }
  void shutdown() override { connections_.clear(); }

 private:
  struct Connection {
    std::atomic<bool> over = false;
    std::jthread thread;
  };
  std::list<Connection> connections_;
};

class SocketStream final : public EventStream {
 public:
  SocketStream(httplib::DataSink& sink, Millis between_looks)
      : sink_(sink),
        lookout_([=, this](const std::stop_token& over) { look_out(over, between_looks); }) {}

  void send(std::string_view event, const Json& data, std::optional<std::uint64_t> id) override {
    const std::string text = formatted(
        "{}event: {}\ndata: {}\n\n", id ? formatted("id: {}\n", *id) : "", event, json_text(data));
    std::unique_lock lock(mutex_);
    const bool sent = sink_.write(text.data(), text.size());
    lock.unlock();
    if (!sent) end();
  }
  std::stop_token stop() const override { return source_.get_token(); }
  void end() { source_.request_stop(); }

 private:
  // A client that leaves a quiet stream is noticed by no write.
  void look_out(const std::stop_token& over, Millis between_looks) {
    auto last_sign = Clock::now();
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    while (sink_.is_writable()) {
      never.wait_for(lock, over, between_looks, [] { return false; });
      if (over.stop_requested()) return;
      if (Clock::now() - last_sign < kLongestSilence) continue;
      last_sign = Clock::now();
      sink_.write(kComment.data(), kComment.size());
    }
    lock.unlock();
    end();
  }

  httplib::DataSink& sink_;
  std::mutex mutex_;
  std::stop_source source_;
  std::jthread lookout_;
};

void put(httplib::Response& response, JsonReply reply) {
  response.status = reply.status;
  response.set_content(std::move(reply.body), kJson);
}

// Else the library takes the connection's next request for the body of a DELETE.
void declare_empty_body(const httplib::Request& request) {
  if (request.has_header("Content-Length") || request.has_header("Transfer-Encoding")) return;
  const_cast<httplib::Request&>(request).set_header("Content-Length", "0");
}

bool is_secret(std::string_view given, std::string_view secret) {
  return given.size() == secret.size() &&
         sodium_memcmp(given.data(), secret.data(), given.size()) == 0;
}

class Site {
 public:
  Site(const Router& router, mcp::HttpEndpoint& endpoint, AccessTokens tokens, std::stop_token stop)
      : router_(router), endpoint_(endpoint), tokens_(std::move(tokens)), stop_(std::move(stop)) {
    server_.new_task_queue = [] { return new ThreadPerConnection; };
    // The library's default would let a second process share the port.
    server_.set_socket_options(
        [](int socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(10'000);
    server_.set_payload_max_length(kMaxBodyBytes);
    server_.set_default_headers({{"Content-Security-Policy", kPolicy},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"Referrer-Policy", "no-referrer"},
                                 {"Cross-Origin-Opener-Policy", "same-origin"},
                                 {"Cross-Origin-Resource-Policy", "same-origin"}});
    server_.set_pre_routing_handler([this](const auto& request, httplib::Response& response) {
      declare_empty_body(request);
      auto reply = refusal(request);
      if (!reply) return httplib::Server::HandlerResponse::Unhandled;
      put(response, *std::move(reply));
      response.set_header("Connection", "close");
      return httplib::Server::HandlerResponse::Handled;
    });
    server_.set_error_handler(httplib::Server::Handler(explain));
    const httplib::Server::Handler handler = std::bind_front(&Site::answer, this);
    // A pattern with a parameter is matched without std::regex, whose stack grows with the path.
    for (const char* pattern : {"/", "/:1", "/:1/:2", "/:1/:2/:3", "/:1/:2/:3/:4",
                                "/:1/:2/:3/:4/:5", "/:1/:2/:3/:4/:5/:6"}) {
      server_.Get(pattern, handler).Post(pattern, handler).Put(pattern, handler);
      server_.Patch(pattern, handler).Delete(pattern, handler);
    }
  }

  int bind(std::optional<int> port) {
    if (port.value_or(0) != 0) {
      if (!try_port(*port)) fail(Fault::unavailable, "cannot use port {}; try another", *port);
      return port_;
    }
    for (int i = 0; !port && i < kUsualPortTries; ++i) {
      if (try_port(kUsualPort + i)) return port_;
    }
    port_ = server_.bind_to_any_port(kLoopback);
    if (port_ < 0) fail_errno("listen on", kLoopback);
    return port_;
  }

  void run() {
    const std::jthread listener([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
    std::binary_semaphore stopped(0);
    const std::stop_callback on_stop(stop_, [&] { stopped.release(); });
    stopped.acquire();
    server_.stop();
  }

 private:
  bool try_port(int port) {
    port_ = port;
    if (server_.bind_to_port(kLoopback, port)) return true;
    server_.stop();  // Lets it be bound again.
    return false;
  }

  // Another site's name may be made to point at this machine, and its pages may send requests here.
  std::optional<JsonReply> refusal(const httplib::Request& request) const {
    const std::string host = ascii_lower(request.get_header_value("Host"));
    const std::string port = port_ == 80 ? "" : formatted(":{}", port_);
    if ((host != kLoopback + port && host != "localhost" + port) ||
        (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)) {
      return failure(403, "forbidden", "ibid answers only its own pages, at its own address");
    }
    const std::string given = request.get_header_value("Authorization");
    const bool is_owner = is_secret(given, "Bearer " + tokens_.app);
    if (request.path == kMcpPath) {
      if (is_owner || is_secret(given, "Bearer " + tokens_.mcp)) return std::nullopt;
      return failure(401, "unauthorized",
                     "send the token that ibid shows in Settings, MCP clients");
    }
    if (is_owner || !request.path.starts_with("/api/")) return std::nullopt;
    return failure(401, "unauthorized",
                   "open the address that `ibid serve` printed, with its token");
  }

  // For what the library refuses by itself.
  static void explain(const httplib::Request&, httplib::Response& response) {
    if (!response.body.empty()) return;
    const int status = response.status;
    if (status == 413) {
      put(response, failure(status, "limit", "a request may hold " + size_text(kMaxBodyBytes)));
    } else {
      put(response,
          failure(status, status == 404 ? "not_found" : "usage", httplib::status_message(status)));
    }
  }

  void answer(const httplib::Request& request, httplib::Response& response) const {
    if (request.path == kMcpPath) return answer_mcp(request, response);
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    if (!request.path.starts_with("/api/")) {
      if (method == "GET") return send_web_file(request.path, response);
      response.status = 404;
      return;
    }
    response.set_header("Cache-Control", "no-store");
    AnyReply reply = dispatch(router_, method, request.path,
                              {.query = {request.params.begin(), request.params.end()},
                               .body = request.body,
                               .stop = stop_});
    if (auto* json = std::get_if<JsonReply>(&reply)) {
      put(response, std::move(*json));
    } else if (const auto* file = std::get_if<FileReply>(&reply)) {
      // An SVG that is opened as a page must not run its scripts.
      response.set_header("Content-Security-Policy", "default-src 'none'; sandbox");
      response.set_header("Content-Disposition", "attachment");
      if (file->path.empty()) {
        response.set_content(file->bytes, file->media_type);
      } else {
        response.set_file_content(file->path, file->media_type);
      }
    } else {
      send_events(std::get<EventSource>(std::move(reply)), response);
    }
  }

  void answer_mcp(const httplib::Request& request, httplib::Response& response) const {
    mcp::HttpEndpoint::Request call{.method = request.method,
                                    .body = request.body,
                                    .vault = request.get_param_value("vault"),
                                    .stop = stop_};
    for (const auto& [name, value] : request.headers) call.headers[ascii_lower(name)] = value;
    mcp::HttpEndpoint::Response reply = endpoint_.answer(call);
    response.status = reply.status;
    response.set_header("Cache-Control", "no-store");
    if (reply.status == 405) response.set_header("Allow", "POST, DELETE");
    if (!reply.session.empty()) response.set_header("Mcp-Session-Id", reply.session);
    if (!reply.body.empty()) response.set_content(std::move(reply.body), kJson);
    if (!reply.stream) return;
    const auto source = [run = std::move(reply.stream)](EventStream& events) {
      run([&](const Json& message) { events.send("message", message); }, events.stop());
    };
    send_events(source, response, kWatchfulness);
  }

  void send_web_file(const std::string& path, httplib::Response& response) const {
    const auto found = files_.find(path == "/" ? "/index.html" : std::string_view(path));
    if (found == files_.end()) {
      return put(response, failure(404, "not_found",
                                   files_.empty() ? "this ibid was built without its web app"
                                                  : "there is no such page"));
    }
    // Their names change with their content.
    const bool hashed = path.starts_with("/assets/");
    response.set_header("Cache-Control", hashed ? "max-age=31536000, immutable" : "no-store");
    response.set_content(found->second.data(), found->second.size(), media_type(found->first));
  }

  void send_events(EventSource source, httplib::Response& response,
                   Millis between_looks = std::chrono::seconds(2)) const {
    response.set_chunked_content_provider(
        "text/event-stream",
        [this, between_looks, source = std::move(source)](std::size_t, auto& sink) {
          try {
            SocketStream stream(sink, between_looks);
            const std::stop_callback on_shutdown(stop_, [&] { stream.end(); });
            source(stream);
          } catch (const std::exception&) {
            return false;  // The client sees the stream break off, and may come back.
          }
          sink.done();
          return true;
        });
  }

  const Router& router_;
  mcp::HttpEndpoint& endpoint_;
  const AccessTokens tokens_;
  const std::stop_token stop_;
  const WebFiles files_ = web_files();
  int port_ = 0;
  httplib::Server server_;
};

}  // namespace

void serve_http(const Router& router, mcp::HttpEndpoint& endpoint, const AccessTokens& tokens,
                std::optional<int> port, const std::function<void(int port)>& listening,
                const std::stop_token& stop) {
  Site site(router, endpoint, tokens, stop);
  listening(site.bind(port));
  site.run();
}

}  // namespace ibid
