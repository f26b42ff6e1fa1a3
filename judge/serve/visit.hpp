#pragma once

#include "report/page_template.hpp"
#include "serve/classroom.hpp"
#include "serve/form.hpp"

namespace judge::serve {

/// A request from somebody who is known, with what its answer is made from.
struct RequestContext {
  Classroom& room;
  std::shared_ptr<const Rules> rules;
  const HttpRequest& request;
  Form form;
  Caller caller;
  std::string language;

  // What the caller may not see is refused just as what does not exist.
  const Ledger& ledger(const std::string& name) const;
  const package::Problem& problem(const Ledger& ledger, const std::string& name) const;
  Attempt attempt(const std::string& id) const;
  Account account(const std::string& id) const;
  bool maySee(const Ledger& ledger) const;

  /// The verdict of an attempt that is done, as the caller may see it.
  Verdict verdictOf(const Attempt& attempt) const;

  /// The template serve/NAME.html, inside the frame of every page.
  HttpResponse page(const std::string& name, const std::string& title, report::PageData& data) const;
  /// A row for each attempt at `problem`, or at any if that is empty, newest first.
  std::string attemptsHtml(const Ledger& ledger, const Account& account, const std::string& problem) const;
  std::string markHtml(const Ledger& ledger, const Standing& standing) const;
  /// Its verdict and score in a few words, or that it waits.
  std::string resultHtml(const Attempt& attempt) const;
};

HttpResponse framedPage(report::PageData& frame, const std::string& language);
HttpResponse redirectTo(const std::string& path);
HttpResponse download(const std::string& name, const std::string& type, std::string bytes);

std::string problemPath(const std::string& assignment, const std::string& problem);
std::string attemptPath(std::int64_t id);
std::string studentPath(std::int64_t account);
std::string shownName(const Student& student);

// The routes. site.cpp says who may take each.
HttpResponse postSubmission(RequestContext& visit);
HttpResponse getSubmission(RequestContext& visit);
HttpResponse listSubmissions(RequestContext& visit);

HttpResponse homePage(RequestContext& visit);
HttpResponse problemPage(RequestContext& visit);
HttpResponse starterFiles(RequestContext& visit);
HttpResponse postWork(RequestContext& visit);
HttpResponse attemptPage(RequestContext& visit);

HttpResponse classPage(RequestContext& visit);
HttpResponse studentPage(RequestContext& visit);
HttpResponse postDecision(RequestContext& visit);
HttpResponse postNewLink(RequestContext& visit);
HttpResponse postNewTeacherLink(RequestContext& visit);
HttpResponse postRegrade(RequestContext& visit);
HttpResponse gradebookFile(RequestContext& visit);

}  // namespace judge::serve
