#include "serve/form.hpp"

#include <Poco/Exception.h>
#include <Poco/Net/HTMLForm.h>
#include <Poco/Net/HTTPRequest.h>
#include <Poco/Net/PartHandler.h>
#include <Poco/StreamCopier.h>
#include <Poco/URI.h>

#include <sstream>

namespace judge::serve {
namespace {

struct UploadCollector : Poco::Net::PartHandler {
  void handlePart(const Poco::Net::MessageHeader& header, std::istream& stream) override {
    std::string disposition;
    Poco::Net::NameValueCollection parameters;
    Poco::Net::MessageHeader::splitParameters(header.get("Content-Disposition"), disposition, parameters);
    SourceFile file{parameters.get("filename")};
    // Unlike an iterator, this leaves the stream at its end. Poco would else skip the next part.
    Poco::StreamCopier::copyToString(stream, file.text);
    if (!file.name.empty()) files.push_back(std::move(file));
  }

  SourceFiles files;
};

}  // namespace

Form::Form(const HttpRequest& request, bool withBody) try {
  const std::size_t query = request.target.find('?');
  std::istringstream segments(request.target.substr(0, query));
  for (std::string segment; std::getline(segments, segment, '/');) {
    if (!segment.empty()) Poco::URI::decode(segment, path.emplace_back());
  }
  Poco::Net::HTTPRequest head(withBody ? "POST" : "GET",
                              query == std::string::npos ? "/" : "/" + request.target.substr(query));
  head.setContentType(request.header("content-type"));
  head.set("Cookie", request.header("cookie"));
  Poco::Net::NameValueCollection sent;
  head.getCookies(sent);
  cookies.insert(sent.begin(), sent.end());

  std::istringstream body(withBody ? request.body : "");
  UploadCollector collector;
  Poco::Net::HTMLForm form;
  form.setFieldLimit(600);
  form.load(head, body, collector);
  fields.insert(form.begin(), form.end());
  uploads = std::move(collector.files);
} catch (const Poco::Exception&) {
  throw HttpError(400, "the request cannot be decoded");
}

std::string urlPart(const std::string& text) {
  std::string encoded;
  Poco::URI::encode(text, "!$&'()*+,/:;=?@#", encoded);
  return encoded;
}

}  // namespace judge::serve
