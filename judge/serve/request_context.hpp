#pragma once

#include "report/page_template.hpp"
#include "serve/form.hpp"
#include "serve/submission_service.hpp"

namespace judge::serve {

/// A request from somebody who is known, with what its answer is made from.
struct RequestContext {
  SubmissionService& service;
  std::shared_ptr<const Rules> rules;
  const HttpRequest& request;
  Form form;
  Caller caller;
  std::string language;

  // What the caller may not see is refused just as what does not exist.
  const course::AttemptPolicy& policy(const std::string& assignment) const;
  const package::Problem& problem(const course::AttemptPolicy& policy, const std::string& name) const;
  Attempt attempt(const std::string& id) const;
  Person person(const std::string& id) const;
  bool maySee(const course::Assignment& assignment) const;
  bool maySee(const course::Assignment& assignment, const std::string& problem) const;

  /// The verdict of an attempt that has a result, as the caller may see it.
  Verdict verdictOf(const Attempt& attempt) const;
  /// Hands in the caller's work, as of the moment at which the request began. Returns the attempt's id.
  std::int64_t handIn(const course::AttemptPolicy& policy, const std::string& problem,
                      const SourceFiles& files) const;

  /// The template serve/NAME.html, inside the frame of every page.
  HttpResponse page(const std::string& name, const std::string& title, report::PageData& data) const;
  /// A row for each attempt at `problem`, or at any if that is empty, newest first.
  std::string attemptsHtml(const course::AttemptPolicy& policy, const Person& person,
                           const std::vector<Attempt>& attempts, const std::string& problem) const;
  std::string markHtml(const course::Assignment& assignment, Mark mark) const;
  /// Its verdict and score in a few words, or that it waits.
  std::string resultHtml(const Attempt& attempt) const;
};

HttpResponse framedPage(report::PageData& frame, const std::string& language);
HttpResponse redirectTo(const std::string& path);
HttpResponse download(const std::string& name, const std::string& type, std::string bytes);

std::string problemPath(const std::string& assignment, const std::string& problem);
std::string attemptPath(std::int64_t id);
std::string studentPath(std::int64_t person);
std::string shownName(const Student& student);

// The routes. site.cpp says who may take each.
HttpResponse postSubmission(RequestContext& context);
HttpResponse getSubmission(RequestContext& context);
HttpResponse listSubmissions(RequestContext& context);

HttpResponse homePage(RequestContext& context);
HttpResponse problemPage(RequestContext& context);
HttpResponse starterFiles(RequestContext& context);
HttpResponse postWork(RequestContext& context);
HttpResponse attemptPage(RequestContext& context);

HttpResponse classPage(RequestContext& context);
HttpResponse studentPage(RequestContext& context);
HttpResponse postDecision(RequestContext& context);
HttpResponse postMoreStorage(RequestContext& context);
HttpResponse postNewLink(RequestContext& context);
HttpResponse postNewTeacherLink(RequestContext& context);
HttpResponse postRegrade(RequestContext& context);
HttpResponse gradebookFile(RequestContext& context);

}  // namespace judge::serve
