/* Where code stands in the source, through inlining and macros. */
#ifndef LOOPSPLIT_FRAMES_H
#define LOOPSPLIT_FRAMES_H

#include "plugin/outline.h"

/* frames.cc */
/* The function whose text has the location, and then each that it was inlined into. */
Frames frames_at(location_t location);
/* The frames of the loop's own statement. For a loop of the C++ library, those of the user's code around or
   in it. */
const Home &home_of(Outline &outline, const class loop *loop);
/* The index of the frame that is the home's first, or else the number of frames. */
size_t level_of(const Frames &frames, const Home &home);
bool is_standard(const Frame &frame);
/* Outside any macro. */
inline location_t in_text(location_t location) {
  return get_pure_location(expansion_point_location(LOCATION_LOCUS(location)));
}
Syntax syntax_of(const char *file);

/* names.cc: as the source has it, with template arguments. */
std::string source_name(tree function, Syntax syntax);

#endif
