// Makes a path relative to a file: the inverse of path_beside.
#pragma once

// How `file` should write `path`, for the caller to free: relative to its folder, or absolute if `file` is NULL.
// Both folders must exist.
char *path_relative(const char *file, const char *path);
