#include "store/postgres/target.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::store::postgres {
namespace {

std::map<std::string, std::string> parseUrl(const std::string& url) {
  char* complaint = nullptr;
  const Owned<PQconninfoOption> options(libpq().PQconninfoParse(url.c_str(), &complaint));
  if (!options) {
    // What libpq goes on to quote may be the password.
    const Owned<char> owner(complaint);
    std::string_view cause = complaint == nullptr ? "out of memory" : complaint;
    cause = cause.substr(0, std::min(cause.find_first_of(":\n"), cause.find(" \"")));
    fail(ErrorCode::invalid,
         "libpq cannot read the PostgreSQL URL ({}); check its parameters, and percent-encode "
         "special characters, such as % as %25 and & as %26",
         cause);
  }
  std::map<std::string, std::string> values;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) {
      values[option->keyword] = option->val;
    }
  }
  return values;
}

std::map<std::string, std::string> parseEnvironment() {
  std::map<std::string, std::string> values;
  const Owned<PQconninfoOption> options(libpq().PQconndefaults());
  for (const auto* option = options.get(); option != nullptr && option->keyword != nullptr;
       ++option) {
    if (option->val == nullptr) {
      continue;
    }
    const bool isSet = option->envvar != nullptr && std::getenv(option->envvar) != nullptr;
    if (isSet || option->compiled == nullptr || std::string_view(option->val) != option->compiled) {
      values[option->keyword] = option->val;
    }
  }
  return values;
}

std::string rotated(std::string_view list, std::size_t first) {
  const std::vector<std::string_view> items = split(list, ',');
  std::string turned;
  for (std::size_t index = 0; index < items.size(); ++index) {
    turned += index == 0 ? "" : ",";
    turned += items[(first + index) % items.size()];
  }
  return turned;
}

}  // namespace

Target::Target(const std::string& url) : inUrl_(parseUrl(url)) {
  // A service outranks the environment, and only libpq can see into it.
  if (!inUrl_.contains("service")) {
    inEnvironment_ = parseEnvironment();
  }
}

std::string Target::chosen(const std::string& keyword) const {
  for (const auto* source : {&inUrl_, &inEnvironment_}) {
    if (const auto found = source->find(keyword); found != source->end()) {
      return found->second;
    }
  }
  return {};
}

std::size_t Target::hostCount() const {
  return std::max(split(chosen("host"), ',').size(), split(chosen("hostaddr"), ',').size());
}

std::optional<Duration> Target::connectTimeout() const {
  const std::chrono::seconds timeout{std::atoi(chosen("connect_timeout").c_str())};
  return timeout.count() > 0 ? std::optional<Duration>(timeout) : std::nullopt;
}

Settings Target::settings(std::size_t firstHost) const {
  Settings all{{"fallback_application_name", "idemcat"}};
  all.insert(all.end(), inUrl_.begin(), inUrl_.end());
  all.emplace_back("client_encoding", "UTF8");
  if (hostCount() == 1) {
    return all;
  }
  for (const char* list : {"host", "hostaddr", "port"}) {
    all.emplace_back(list, rotated(chosen(list), firstHost));
  }
  // Find the primary, and notice within about ten seconds if its machine has vanished.
  const Settings forFailover{{"target_session_attrs", "read-write"},
                             {"keepalives_idle", "5"},
                             {"keepalives_interval", "1"},
                             {"tcp_user_timeout", "10000"}};
  for (const auto& setting : forFailover) {
    if (chosen(setting.first).empty()) {
      all.push_back(setting);
    }
  }
  return all;
}

}  // namespace idemcat::store::postgres
