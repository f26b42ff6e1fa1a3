// A GCC plugin, loaded only while a header is precompiled. GCC stores the templates that a header has asked for as
// still to do, and instantiates them again for every program. With `#pragma instantiate` it does them once.
//
// GCC's plugin headers are seldom installed, so this declares the little that it needs of cc1plus.
struct cpp_reader;
extern int at_eof;
void instantiate_pending_templates(int retries);
void c_register_pragma(const char* space, const char* name, void (*handler)(cpp_reader*));

static void instantiate(cpp_reader*) {
  at_eof = 1;
  instantiate_pending_templates(0);
  at_eof = 0;
}

static void addPragma(void*, void*) {
  c_register_pragma(0, "instantiate", instantiate);
}

extern "C" {
int get_named_event_id(const char* name, int insert);
void register_callback(const char* plugin, int event, void (*callback)(void*, void*), void* data);

int plugin_is_GPL_compatible;

// The first member of GCC's description of a plugin is its name.
int plugin_init(const char** description, void*) {
  register_callback(*description, get_named_event_id("PLUGIN_PRAGMAS", 0), addPragma, 0);
  return 0;
}
}
