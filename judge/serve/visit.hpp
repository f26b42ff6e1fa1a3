#pragma once

#include "report/page_template.hpp"
#include "serve/classroom.hpp"
#include "serve/form.hpp"

namespace judge::serve {

/// A request from somebody who is known, with what its answer is made from.
struct Visit {
  Classroom& room;
  std::shared_ptr<const Rules> rules;
  const Request& request;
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
  Response page(const std::string& name, const std::string& title, report::PageData& data) const;
  /// A row for each attempt at `problem`, or at any if that is empty, newest first.
  std::string attemptsHtml(const Ledger& ledger, const Account& account, const std::string& problem) const;
  std::string markHtml(const Ledger& ledger, const Standing& standing) const;
  /// Its verdict and score in a few words, or that it waits.
  std::string resultHtml(const Attempt& attempt) const;
};

Response framedPage(report::PageData& frame, const std::string& language);
Response redirectTo(const std::string& path);
Response download(const std::string& name, const std::string& type, std::string bytes);

std::string problemPath(const std::string& assignment, const std::string& problem);
std::string attemptPath(std::int64_t id);
std::string studentPath(std::int64_t account);
std::string shownName(const Student& student);

// The routes. site.cpp says who may take each.
Response postSubmission(Visit& visit);
Response getSubmission(Visit& visit);
Response listSubmissions(Visit& visit);

Response homePage(Visit& visit);
Response problemPage(Visit& visit);
Response starterFiles(Visit& visit);
Response postWork(Visit& visit);
Response attemptPage(Visit& visit);

Response classPage(Visit& visit);
Response studentPage(Visit& visit);
Response postDecision(Visit& visit);
Response postNewLink(Visit& visit);
Response postNewTeacherLink(Visit& visit);
Response postRegrade(Visit& visit);
Response gradebookFile(Visit& visit);

}  // namespace judge::serve
