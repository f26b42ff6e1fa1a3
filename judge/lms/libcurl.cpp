#include "lms/libcurl.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace judge::lms {
namespace {

Libcurl loadLibcurl() {
  void* library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw OperatorError("a course site needs libcurl; install the package libcurl4");
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) throw OperatorError("libcurl is too old: it has no {}", name);
  };
  Libcurl curl{};
  find(curl.easyInit, "curl_easy_init");
  find(curl.easyCleanup, "curl_easy_cleanup");
  find(curl.easyReset, "curl_easy_reset");
  find(curl.easySet, "curl_easy_setopt");
  find(curl.easyPerform, "curl_easy_perform");
  find(curl.easyInfo, "curl_easy_getinfo");
  find(curl.easyEscape, "curl_easy_escape");
  find(curl.easyError, "curl_easy_strerror");
  find(curl.listAppend, "curl_slist_append");
  find(curl.listFree, "curl_slist_free_all");
  find(curl.mimeInit, "curl_mime_init");
  find(curl.mimeFree, "curl_mime_free");
  find(curl.mimeAddPart, "curl_mime_addpart");
  find(curl.mimeName, "curl_mime_name");
  find(curl.mimeFileName, "curl_mime_filename");
  find(curl.mimeType, "curl_mime_type");
  find(curl.mimeData, "curl_mime_data");
  find(curl.url, "curl_url");
  find(curl.urlCleanup, "curl_url_cleanup");
  find(curl.urlSet, "curl_url_set");
  find(curl.urlGet, "curl_url_get");
  find(curl.free, "curl_free");
  decltype(&curl_global_init) start = nullptr;
  find(start, "curl_global_init");
  if (start(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw JudgeError("libcurl does not start");
  return curl;
}

}  // namespace

const Libcurl& Libcurl::get() {
  static const Libcurl curl = loadLibcurl();
  return curl;
}

}  // namespace judge::lms
