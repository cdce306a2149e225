// put() appends to the results of the invocation that `slot` names. Integers must be equal on both sides, floats close.
layout(set = 0, binding = 4, std430) writeonly buffer Integers { uint at[]; } integers;
layout(set = 0, binding = 5, std430) writeonly buffer Floats { float at[]; } floats;

uint slot = 0, integer_count = 0, float_count = 0;

void put(uint x) { integers.at[256 * slot + integer_count++] = x; }
void put(float x) { floats.at[256 * slot + float_count++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(uvec2 x) { put(x.x); put(x.y); }
void put(uvec3 x) { put(x.xy); put(x.z); }
void put(uvec4 x) { put(x.xy); put(x.zw); }
void put(ivec2 x) { put(uvec2(x)); }
void put(ivec3 x) { put(uvec3(x)); }
void put(ivec4 x) { put(uvec4(x)); }
void put(vec2 x) { put(x.x); put(x.y); }
void put(vec3 x) { put(x.xy); put(x.z); }
void put(vec4 x) { put(x.xy); put(x.zw); }
