#pragma once

#include <curl/curl.h>

namespace judge::lms {

/// libcurl's functions. It is loaded on first use: with the thirty libraries that it needs, linking it would
/// add 4 ms and 4 MiB to every other command.
struct Libcurl {
  /// An OperatorError if it is not installed.
  static const Libcurl& get();

  decltype(&curl_easy_init) easyInit;
  decltype(&curl_easy_cleanup) easyCleanup;
  decltype(&curl_easy_reset) easyReset;
  decltype(&curl_easy_setopt) easySet;
  decltype(&curl_easy_perform) easyPerform;
  decltype(&curl_easy_getinfo) easyInfo;
  decltype(&curl_easy_escape) easyEscape;
  decltype(&curl_easy_strerror) easyError;
  decltype(&curl_slist_append) listAppend;
  decltype(&curl_slist_free_all) listFree;
  decltype(&curl_mime_init) mimeInit;
  decltype(&curl_mime_free) mimeFree;
  decltype(&curl_mime_addpart) mimeAddPart;
  decltype(&curl_mime_name) mimeName;
  decltype(&curl_mime_filename) mimeFileName;
  decltype(&curl_mime_type) mimeType;
  decltype(&curl_mime_data) mimeData;
  decltype(&curl_url) url;
  decltype(&curl_url_cleanup) urlCleanup;
  decltype(&curl_url_set) urlSet;
  decltype(&curl_url_get) urlGet;
  decltype(&curl_free) free;
};

}  // namespace judge::lms
