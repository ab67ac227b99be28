#include "warehouse/s3/client.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "base/fail.hpp"
#include "base/jitter.hpp"
#include "base/text.hpp"
#include "warehouse/s3/libcurl.hpp"

namespace idemcat::warehouse::s3 {
namespace {

using namespace std::chrono_literals;

constexpr int kMostTries = 9;
constexpr Duration kFirstBackOff = 50ms;
/// Room for an error, however little a call wants to read.
constexpr std::size_t kLeastLimit = std::size_t{64} << 10U;

/// A libcurl handle, borrowed from those that keep their connections open between calls.
class Handle {
 public:
  Handle() {
    const std::lock_guard guard(pool().mutex);
    if (pool().idle.empty()) {
      curl_ = libcurl().curl_easy_init();
    } else {
      curl_ = pool().idle.back();
      pool().idle.pop_back();
    }
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    constexpr std::size_t kMostIdle = 32;
    libcurl().curl_easy_reset(curl_);
    libcurl().curl_slist_free_all(headers_);
    if (const std::lock_guard guard(pool().mutex); pool().idle.size() < kMostIdle) {
      pool().idle.push_back(curl_);
    } else {
      libcurl().curl_easy_cleanup(curl_);
    }
  }

  template <typename Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode code = libcurl().curl_easy_setopt(curl_, option, value); code != CURLE_OK) {
      fail(ErrorCode::storage, "libcurl cannot make a request to S3: {}",
           libcurl().curl_easy_strerror(code));
    }
  }

  void addHeader(const std::string& header) {
    headers_ = libcurl().curl_slist_append(headers_, header.c_str());
    set(CURLOPT_HTTPHEADER, headers_);
  }

  [[nodiscard]] CURL* get() const { return curl_; }

 private:
  struct Pool {
    std::mutex mutex;
    std::vector<CURL*> idle;
  };

  /// Never destroyed: by then the libraries below libcurl may have shut down.
  static Pool& pool() {
    static Pool& kept = *new Pool;
    return kept;
  }

  CURL* curl_ = nullptr;
  curl_slist* headers_ = nullptr;
};

/// Breaks off a transfer in which no byte has moved for a while. libcurl's own limit is on the
/// average speed, and takes several seconds more to notice.
struct Watchdog {
  Duration limit;
  curl_off_t moved = 0;
  std::chrono::steady_clock::time_point lastMove = std::chrono::steady_clock::now();

  static int look(void* watchdog, curl_off_t /*due*/, curl_off_t received, curl_off_t /*due*/,
                  curl_off_t sent) {
    auto& [limit, moved, lastMove] = *static_cast<Watchdog*>(watchdog);
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(moved, received + sent) != received + sent) {
      lastMove = now;
    }
    return now - lastMove > limit ? 1 : 0;
  }
};

struct Receiver {
  Reply reply;
  std::size_t limit;

  static std::size_t take(char* bytes, std::size_t /*one*/, std::size_t count, void* receiver) {
    auto& [reply, limit] = *static_cast<Receiver*>(receiver);
    reply.isTooLong = reply.body.size() + count > limit;
    if (reply.isTooLong) {
      return 0;
    }
    reply.body.append(bytes, count);
    return count;
  }
};

/// An error's body also repeats the request, token and all, so only its code and the first line
/// of its message are taken.
void explainRefusal(Reply& reply, CURL* curl) {
  pugi::xml_document document;
  document.load_buffer(reply.body.data(), reply.body.size());
  const pugi::xml_node inSts = document.child("ErrorResponse").child("Error");
  const pugi::xml_node error = inSts.empty() ? document.child("Error") : inSts;
  reply.code = error.child_value("Code");
  reply.trouble = fmt::format("it answered {}", reply.status);
  if (!reply.code.empty()) {
    const std::string_view message = error.child_value("Message");
    reply.trouble += fmt::format(" {} ({})", abbreviate(reply.code),
                                 abbreviate(message.substr(0, message.find('\n')), 300));
  }
  if (curl_header* region = nullptr;
      reply.status != 403 && reply.status < 404 &&
      libcurl().curl_easy_header(curl, "x-amz-bucket-region", 0, CURLH_HEADER, -1, &region) ==
          CURLHE_OK) {
    reply.trouble += fmt::format("; the bucket is in the region {}", abbreviate(region->value));
  }
}

bool mayPass(CURLcode failure) {
  constexpr std::array kPassing{
      CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT,
      CURLE_SSL_CONNECT_ERROR,    CURLE_SEND_ERROR,      CURLE_RECV_ERROR,
      CURLE_GOT_NOTHING,          CURLE_PARTIAL_FILE,    CURLE_ABORTED_BY_CALLBACK};
  return std::ranges::count(kPassing, failure) > 0;
}

bool mayPass(const Reply& refusal) {
  constexpr std::array kPassingStatuses{408, 429, 500, 502, 503, 504};
  constexpr auto kPassingCodes = std::to_array<std::string_view>(
      {"RequestTimeout", "Throttling", "OperationAborted", "ConditionalRequestConflict"});
  return std::ranges::count(kPassingStatuses, refusal.status) > 0 ||
         std::ranges::count(kPassingCodes, refusal.code) > 0;
}

void describe(Handle& handle, const Call& call) {
  handle.set(CURLOPT_URL, call.url.c_str());
  handle.set(CURLOPT_CUSTOMREQUEST, call.method);
  handle.set(CURLOPT_PROTOCOLS_STR, "http,https");
  handle.set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  handle.set(CURLOPT_PATH_AS_IS, 1L);
  handle.set(CURLOPT_NOSIGNAL, 1L);
  if (const char* bundle = std::getenv("AWS_CA_BUNDLE"); bundle != nullptr && *bundle != '\0') {
    handle.set(CURLOPT_CAINFO, bundle);
  }
  if (call.body.data() != nullptr) {
    handle.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call.body.size()));
    handle.set(CURLOPT_POSTFIELDS, call.body.data());
  }
  for (const std::string& header : call.headers) {
    handle.addHeader(header);
  }
}

std::string takenFromLibcurl(char* text, std::size_t size) {
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, libcurl().curl_free);
  return {text, size};
}

}  // namespace

Client::Client(const char* service, const Settings& settings, Duration patience)
    : signature_(fmt::format("aws:amz:{}:{}", settings.region, service)),
      credentials_(Credentials::fromEnvironment()),
      patience_(std::clamp<Duration>(patience, 500ms, 24h)) {}

Reply Client::send(const Call& call) const {
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  const auto timeLeft = [&] {
    return std::chrono::ceil<Duration>(deadline - std::chrono::steady_clock::now());
  };
  Handle handle;
  describe(handle, call);
  handle.set(CURLOPT_AWS_SIGV4, signature_.c_str());
  handle.set(CURLOPT_USERNAME, credentials_.accessKeyId.c_str());
  handle.set(CURLOPT_PASSWORD, credentials_.secretAccessKey.c_str());
  if (!credentials_.sessionToken.empty()) {
    handle.addHeader("x-amz-security-token: " + credentials_.sessionToken);
  }
  // A connection that stalls is given up while there is still time for another. That happens
  // once, or a server that is merely slow would never get to answer.
  Duration stall = std::max<Duration>(patience_ / 4, 1s);
  handle.set(CURLOPT_NOPROGRESS, 0L);
  handle.set(CURLOPT_XFERINFOFUNCTION, &Watchdog::look);
  std::array<char, CURL_ERROR_SIZE> message{};
  handle.set(CURLOPT_ERRORBUFFER, message.data());
  handle.set(CURLOPT_WRITEFUNCTION, &Receiver::take);

  std::string earlierTrouble;
  for (int tries = 1;; ++tries) {
    Receiver receiver{{}, std::max(call.limit, kLeastLimit)};
    Reply& reply = receiver.reply;
    Watchdog watchdog{stall};
    handle.set(CURLOPT_WRITEDATA, &receiver);
    handle.set(CURLOPT_XFERINFODATA, &watchdog);
    handle.set(CURLOPT_TIMEOUT_MS, std::max<long>(timeLeft().count(), 1));
    const CURLcode failure = libcurl().curl_easy_perform(handle.get());
    if (failure == CURLE_ABORTED_BY_CALLBACK) {
      reply.trouble = "no answer came (the connection stalled)";
      stall = patience_;
    } else if (failure == CURLE_OPERATION_TIMEDOUT && tries > 1) {
      // This try had only the time that was left, so the one before tells the cause.
      reply.trouble = earlierTrouble;
    } else if (failure != CURLE_OK) {
      reply.trouble = fmt::format(
          "no answer came ({})",
          message.front() != '\0' ? message.data() : libcurl().curl_easy_strerror(failure));
    } else {
      libcurl().curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply.status);
      reply.isTooLong = reply.isSuccess() && reply.body.size() > call.limit;
      if (reply.isSuccess()) {
        return std::move(reply);
      }
      explainRefusal(reply, handle.get());
    }
    const auto wait = jittered(kFirstBackOff * (1 << (tries - 1)));
    if (tries == kMostTries || wait >= timeLeft() ||
        !(failure != CURLE_OK ? mayPass(failure) : mayPass(reply))) {
      reply.trouble += tries > 1 ? fmt::format(", after {} tries", tries) : "";
      return std::move(reply);
    }
    earlierTrouble = std::move(reply.trouble);
    std::this_thread::sleep_for(wait);
  }
}

std::string escaped(std::string_view text) {
  if (text.empty()) {  // libcurl would measure it.
    return "";
  }
  char* encoded = libcurl().curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size()));
  return takenFromLibcurl(encoded, std::string_view(encoded).size());
}

std::string unescaped(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  int size = 0;
  char* decoded = libcurl().curl_easy_unescape(nullptr, spaced.c_str(), 0, &size);
  return takenFromLibcurl(decoded, static_cast<std::size_t>(size));
}

pugi::xml_node rootOf(const Reply& reply, const char* name, pugi::xml_document& document) {
  const bool isXml = document.load_buffer(reply.body.data(), reply.body.size());
  if (!isXml || document.child(name).empty()) {
    fail(ErrorCode::storage, "the answer is no {}; check that the endpoint is that of S3", name);
  }
  return document.child(name);
}

}  // namespace idemcat::warehouse::s3
