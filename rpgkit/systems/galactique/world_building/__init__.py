"""World building: stars, planets, creatures, peoples and the sectors that hold them."""
