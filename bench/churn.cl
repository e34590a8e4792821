/* Takes a time in proportion to `rounds`. The factor is an argument so that no compiler can fold
 * the rounds together. */
kernel void churn(global uint *values, uint step, uint rounds, uint factor)
{
    const size_t i = get_global_id(0);
    uint value = values[i] + step;
    for (uint round = 0; round < rounds; round++)
        value = value * factor + 1;
    values[i] = value;
}
