<?xml version="1.0" encoding="UTF-8"?>
<!-- The settings of fastdds2.xml, as Fast DDS 3 (ROS 2 Kilted and newer) spells them. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="ball_participant" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseDuration><sec>8</sec></leaseDuration>
          <leaseAnnouncement><sec>1</sec></leaseAnnouncement>
          <initialAnnouncements>
            <count>25</count>
            <period><sec>0</sec><nanosec>200000000</nanosec></period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
  <data_writer profile_name="ball_writer" is_default_profile="true">
    <times>
      <heartbeat_period><sec>0</sec><nanosec>100000000</nanosec></heartbeat_period>
    </times>
  </data_writer>
</profiles>
