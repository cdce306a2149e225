// D3D12's limits and feature bits. The header is large, so only source files that need it include this.
#pragma once

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#else
#include <wsl/winadapter.h>
#endif

#include <directx/d3d12.h>
