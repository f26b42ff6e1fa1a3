#pragma once

#include "lms/http_client.hpp"
#include "model/student.hpp"

// lms/ talks to course sites. A Site hides which one it is: it tells facts and does as it is told, while
// session/site_pull and session/push decide what to store and to send. Times are seconds since 1970.

namespace judge::lms {

struct SiteAddress {
  enum class Kind { Moodle, Canvas };

  /// Reads an assignment's address as a browser shows it. Anything else is an OperatorError with the cause.
  explicit SiteAddress(const std::string& text);

  Kind kind = Kind::Moodle;
  std::string root;        ///< Of the site, with no slash at its end. A Moodle may lie in a folder.
  std::string course;      ///< Canvas's id.
  std::string assignment;  ///< Canvas's id, or that of Moodle's course module.

  /// The same for every way to write it.
  std::string text() const;
};

/// The root of the site that any address on it belongs to.
std::string rootOf(const std::string& address);

struct SiteAssignment {
  std::string title;
  double maxPoints = 0;
  std::optional<std::int64_t> due;  ///< The class's.
  bool isBlind = false;
  bool marksTeamsAsOne = false;  ///< Points and feedback for one member go to all.
  bool takesComments = true;
  bool takesPages = true;
  bool takesExtraPoints = true;    ///< Above `maxPoints`.
  std::string refusal;             ///< Why no mark can be sent safely, and what to do; or empty.
  std::vector<std::string> notes;  ///< What the teacher should know after a push, as when students see it.
};

struct SitePerson {
  std::string user;  ///< The site's id for them in every assignment. It is never shown.
  /// As in the site's download of this assignment, with their number, login and address as other ids. The key
  /// is their name. Under blind marking it has nothing that tells who they are.
  Student student;
  std::string teamId;  ///< Empty if they hand in alone.
  std::string team;
  std::optional<std::int64_t> due;  ///< Their own, with overrides and extensions. None if they have none.
  bool isExcused = false;
};

struct SiteFile {
  std::string name;  ///< With its folders. It need not be safe as a path.
  std::int64_t bytes = 0;
  std::string url;      ///< Empty for text that was typed in.
  std::string content;  ///< That text.
};

struct SiteHandIn {
  std::string user;  ///< Whose it is, unless it is a team's.
  std::string teamId;
  std::string origin;  ///< Unique in the assignment. It changes whenever the files, the time or `isDraft` do.
  std::int64_t time = 0;
  bool isDraft = false;
  std::vector<SiteFile> files;
};

struct SiteClass {
  std::vector<SitePerson> people;  ///< The students who are to be marked.
  std::vector<SiteHandIn>
      handIns;                     ///< All that the site still has, earlier attempts too. None without files.
  std::vector<std::string> notes;  ///< What the teacher should know of a pull.
};

/// The name under which a student gets their feedback page.
inline const std::string kPageName = "feedback.html";

/// What a site holds in the three places that a push writes to, whoever put it there. Empty stands for
/// nothing.
struct SiteMark {
  std::optional<double> points;  ///< As given, before any late penalty of the site's.
  double deducted = 0;           ///< What the site takes off for lateness.
  std::string comment;           ///< In the form that Site::commentAsHeld() gives.
  std::string page;              ///< The SHA-256 of the file called kPageName.
  std::string lock;              ///< Why none of it can or may be changed, as in "the mark is locked".
  bool hidesFeedback = false;    ///< For now, the comment and the page can be neither read nor changed.
};

/// What is not set stays exactly as it is, and so does all else that a person gave.
struct MarkChange {
  std::optional<double> points;        ///< Out of SiteAssignment::maxPoints.
  bool settlesLateness = false;        ///< With `points`: the site must take nothing off them.
  std::optional<std::string> comment;  ///< Plain text, of several lines. Empty to remove it.
  std::optional<std::string> page;     ///< HTML.
};

/// One assignment on a course site. A token that will not do, or an assignment that is not there, is an
/// OperatorError that says what to do. A failure that may concern one call alone is a SiteError. The site's
/// words reach a message only through HttpClient::quoted().
class Site {
 public:
  virtual ~Site() = default;

  // These two come first, in this order, and once.
  virtual SiteAssignment describe() = 0;
  /// `progress` hears how many of its steps are done.
  virtual SiteClass readClass(const std::function<void(std::size_t done, std::size_t total)>& progress) = 0;

  /// Writes all of a file that has an address, or throws.
  virtual void download(const SiteFile& file, const fs::path& to) = 0;

  /// What the site holds now, for the attempt that a mark would go to. The first answer for each person
  /// may come from a list of the whole class, so ask again before a change.
  virtual SiteMark readMark(const SitePerson& person) = 0;
  /// It comes right after readMark() for this person. That it returns is no proof: only readMark() is.
  virtual void changeMark(const SitePerson& person, const MarkChange& change) = 0;
  /// What readMark() gives once this comment has been sent.
  virtual std::string commentAsHeld(const std::string& comment) const = 0;
};

/// `client` outlives it.
std::unique_ptr<Site> openSite(const SiteAddress& address, HttpClient& client);

}  // namespace judge::lms
