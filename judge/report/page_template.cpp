#include "report/page_template.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::report {
namespace {

namespace mustache = kainjow::mustache;

/// Parsed once in each thread, because rendering is not const.
mustache::mustache& parsedTemplate(const std::string& name) {
  thread_local std::map<std::string, mustache::mustache> parsed;
  if (const auto found = parsed.find(name); found != parsed.end()) return found->second;
  mustache::mustache& added = parsed.try_emplace(name, std::string(dataFile("report/" + name))).first->second;
  if (!added.is_valid()) throw JudgeError("template {}: {}", name, added.error_message());
  return added;
}

}  // namespace

PageData& PageData::text(const std::string& name, std::string_view value) {
  data_[name] = value.empty() ? mustache::data(false) : mustache::data(printable(value));
  return *this;
}

PageData& PageData::markup(const std::string& name, std::string_view html) {
  data_[name] = html.empty() ? mustache::data(false) : mustache::data(std::string(html));
  return *this;
}

PageData& PageData::flag(const std::string& name, bool value) {
  data_[name] = mustache::data(value);
  return *this;
}

PageData& PageData::item(const std::string& name, PageData&& entry) {
  if (data_.get(name) == nullptr) {
    data_[name] = mustache::data(mustache::data::type::list);
    flag("has_" + name, true);
  }
  // The library's push_back copies the entry, and a list that grows by itself copies every entry.
  auto& entries = const_cast<mustache::list&>(data_[name].list_value());
  if (entries.size() == entries.capacity()) {
    mustache::list larger;
    larger.reserve(2 * entries.size() + 8);
    std::ranges::move(entries, std::back_inserter(larger));
    entries.swap(larger);
  }
  entries.push_back(std::move(entry.data_));
  return *this;
}

std::string PageData::render(const std::string& templateName) const {
  std::string page;
  const mustache::mustache::render_handler append = [&](const std::string& part) { page += part; };
  parsedTemplate(templateName).render(data_, append);
  return page;
}

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  return text;
}

}  // namespace judge::report
