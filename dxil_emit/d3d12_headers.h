// D3D12's limits and feature bits. The header is large, so only source files that need it include this.
#pragma once

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
// First, or d3d12.h asks for a newer rpcndr.h than MinGW has.
#include <windows.h>
#else
#include <wsl/winadapter.h>
#endif

#include <directx/d3d12.h>
