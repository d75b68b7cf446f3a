/* Gets from a function that GCC has cloned, outlined or mangled to its name in the source. */
#include "plugin/report/frames.h"

namespace {

std::string demangled(const std::string &symbol) {
  char *text = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = text ? text : symbol;
  free(text);
  return name;
}

/* gfortran writes `__module_MOD_procedure`, or `procedure_`. */
std::string name_in_symbol(const std::string &symbol, Syntax syntax) {
  if (syntax == SYNTAX_C) return symbol.compare(0, 2, "_Z") ? symbol : demangled(symbol);
  size_t module_end = symbol.find("_MOD_");
  if (module_end != std::string::npos)
    return symbol.substr(2, module_end - 2) + "::" + symbol.substr(module_end + 5);
  return symbol.substr(0, symbol.size() - (!symbol.empty() && symbol.back() == '_'));
}

/* Less the suffix of a clone. The body of a coroutine has dots within its name. */
std::string stem(tree identifier) {
  const char *name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  return {name, strstr(name, "Frame.actor") ? strlen(name) : strcspn(name, ".")};
}

} // namespace

std::string source_name(tree function, Syntax syntax) {
  function = DECL_ORIGIN(function);
  std::string name = stem(DECL_NAME(function));
  /* An OpenMP region is named after the symbol of the function around it. */
  if (DECL_NAME(function) && name.size() < IDENTIFIER_LENGTH(DECL_NAME(function))) {
    cgraph_node *parent = cgraph_node::get_for_asmname(get_identifier(name.c_str()));
    return parent && DECL_ORIGIN(parent->decl) != function ? source_name(parent->decl, syntax)
                                                           : name_in_symbol(name, syntax);
  }
  /* For link-time optimization, GCC drops what the front end knew. */
  if (lang_GNU_CXX() && !flag_generate_lto) return lang_hooks.decl_printable_name(function, 1);
  std::string symbol = DECL_ASSEMBLER_NAME_SET_P(function) ? stem(DECL_ASSEMBLER_NAME(function)) : "";
  bool has_scopes =
      syntax == SYNTAX_C ? !symbol.compare(0, 2, "_Z") : symbol.find("_MOD_") != std::string::npos;
  return has_scopes ? name_in_symbol(symbol, syntax) : name;
}
