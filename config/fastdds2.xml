<?xml version="1.0" encoding="UTF-8"?>
<!-- Used unless FASTRTPS_DEFAULT_PROFILES_FILE or FASTDDS_DEFAULT_PROFILES_FILE names your own.
     With the defaults, nodes that start together often miss each other for 3 s, and a lost plan
     is sent again only after 3 s. A dead node would also linger for 20 s. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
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
      <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
    </times>
  </data_writer>
</profiles>
